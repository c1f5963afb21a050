// Puts each bug's report on the page, with a button that copies it.

const reports = await unpack("reports-data");
for (const place of document.querySelectorAll("[data-report]")) place.append(snippet("Bug report", reports[place.dataset.report]));

function openLinked() {
  const fault = document.getElementById(location.hash.slice(1));
  if (fault instanceof HTMLDetailsElement) fault.open = true;
}
addEventListener("hashchange", openLinked);
openLinked();
