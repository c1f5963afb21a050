// Reads the compressed JSON that a page holds.

const bytesOf = (base64) => {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
};

function unpack(id) {
  const packed = new Response(bytesOf(document.getElementById(id).textContent)).body;
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
}
