// Draws the figures stored with a result: see pictures/figures.py.

const NOT_FINITE = 255;
const ROLES = { expected: "○ expected", actual: "× actual", inside: "○ in range", outside: "× out of range" };

const brief = (value) =>
  value && (Math.abs(value) >= 1e5 || Math.abs(value) < 1e-3) ? value.toExponential(1) : String(Number(value.toPrecision(5)));
const legend = (series, note) =>
  h("small", {}, series.map(({ role }) => [h("span", { class: role }, ROLES[role]), " "]), note);

function colour(level, heat) {
  if (level === NOT_FINITE) return [0, 200, 220];
  if (!heat) return [level, level, level];
  return level ? [Math.min(255, 150 + level), 30 + level * 0.8, 50] : [24, 24, 36];
}

function drawGrid({ width, levels, range, heat }) {
  const bytes = bytesOf(levels), image = new ImageData(width, bytes.length / width);
  bytes.forEach((level, at) => image.data.set([...colour(level, heat), 255], 4 * at));
  const canvas = h("canvas", { width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  const [low, high] = range.map((value) => brief(value ?? 0));
  const scale = heat ? `dark: none, yellow: ${high}` : `black: ${low}, white: ${high}`;
  return [canvas, h("small", {}, scale, bytes.includes(NOT_FINITE) && ", cyan: not finite")];
}

// Maps values onto [from, to], and a missing one just past `to`.
function axis(values, from, to) {
  const finite = values.filter((value) => value !== null);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  const share = (value) => (value === null ? 1.08 : high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5);
  return { ends: finite.length ? [...new Set([low, high])] : [], place: (value) => from + (to - from) * share(value) };
}

function drawPlot({ label, series, joined }, alone) {
  const width = alone ? 460 : 268;
  const x = axis(series.flatMap((one) => one.x), 60, width * 0.9);
  const y = axis(series.flatMap((one) => one.y), 142, 20);
  const marks = series.map((one) => {
    const points = one.x.map((value, at) => [x.place(value), y.place(one.y[at])]);
    const mark = ([cx, cy]) =>
      ROLES[one.role]?.startsWith("○") ? svg("circle", { cx, cy, r: 2.8 }) : svg("path", { d: `M${cx - 2.5} ${cy - 2.5}l5 5m0-5l-5 5` });
    return svg("g", { class: one.role }, joined && svg("polyline", { points: points.join(" ") }), points.map(mark));
  });
  const picture = svg(
    "svg", { viewBox: `0 0 ${width} 178`, role: "img" },
    svg("rect", { class: "frame", x: 52, y: 2, width: width - 53, height: 148 }),
    y.ends.map((value) => svg("text", { x: 48, y: y.place(value) + 3, "text-anchor": "end" }, brief(value))),
    x.ends.map((value) => svg("text", { x: x.place(value), y: 162, "text-anchor": "middle" }, brief(value))),
    svg("text", { x: 26 + width / 2, y: 174, "text-anchor": "middle" }, label),
    marks,
  );
  const lost = series.some((one) => one.x.includes(null) || one.y.includes(null));
  return [picture, legend(series, lost && "· NaN and infinity at the top or right edge")];
}

function drawBoxes({ frame: [width, height], series }) {
  const scale = 300 / Math.max(width, height);
  const rectangle = ([left, top, right, bottom], attributes) =>
    svg("rect", {
      x: Math.min(left, right) * scale, y: Math.min(top, bottom) * scale,
      width: Math.min(Math.abs(right - left) * scale, 1e6), height: Math.min(Math.abs(bottom - top) * scale, 1e6),
      ...attributes,
    });
  const picture = svg(
    "svg", { viewBox: `-50 -50 ${width * scale + 100} ${height * scale + 100}`, role: "img" },
    rectangle([0, 0, width, height], { class: "frame" }),
    series.map(({ role, boxes }) => svg("g", { class: role }, boxes.map((box) => rectangle(box, {})))),
  );
  const key = [h("span", { class: "expected" }, "solid: expected"), " ", h("span", { class: "actual" }, "dashed: actual")];
  return [picture, h("small", {}, key, ` · image ${height}x${width}`)];
}

const PAINTERS = new Map(Object.entries({ grid: drawGrid, plot: drawPlot, boxes: drawBoxes }));

function drawFigures(stored) {
  const figures = stored.filter((figure) => PAINTERS.has(figure.kind));
  const draw = (figure) =>
    h("figure", { class: figure.kind !== "grid" && "wide" },
      h("figcaption", {}, figure.title), PAINTERS.get(figure.kind)(figure, figures.length === 1));
  return h("div", { class: "figures" }, figures.map(draw));
}
