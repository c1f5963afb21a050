// The matrix: features as a tree of op, mode, convention and dtype, against backends or one backend's routes.

const DEPTH = 4;
const stateNumber = (name) => data.states.findIndex((state) => state.name === name);
const [UNSUPPORTED, NOT_RUN, INCONCLUSIVE] = ["unsupported", "not run", "inconclusive"].map(stateNumber);
const STATES_HERE = [...new Set([NOT_RUN, ...countBy(everyResult, stateOf).keys()])].sort((a, b) => a - b);

const newTally = () => ({ states: data.states.map(() => 0), violations: 0, known: 0, composed: 0 });

function addTally(sum, part) {
  part.states.forEach((count, state) => (sum.states[state] += count));
  for (const key of ["violations", "known", "composed"]) sum[key] += part[key];
}

function columnsFor(results) {
  const all = data.backends.map(({ name }, backend) => ({ key: [name], label: name, holds: (lane) => lane.backend === backend }));
  const only = all.length === 1 ? all[0] : all.find((column) => column.label === view.backend);
  if (!only) return all;
  const used = [...countBy(results, (result) => laneOf[result]).keys()].map((lane) => data.lanes[lane]);
  const routes = used.filter((lane) => lane.route).map((own) => (
    { key: [only.label, own.route], label: own.route, holds: (lane) => lane === own }));
  return routes.length > 1 ? [only, ...routes] : [only];
}

function featureTree(results, columns) {
  const leaves = data.features.map(() => null);
  const columnsOfLane = data.lanes.map((lane) => [...columns.keys()].filter((column) => columns[column].holds(lane)));
  for (const result of results) {
    const tallies = (leaves[featureOf(result)] ??= columns.map(newTally));
    for (const column of columnsOfLane[laneOf[result]]) {
      const tally = tallies[column];
      tally.states[stateOf(result)]++;
      tally.violations += violates(result);
      tally.known += isKnown(result);
      tally.composed += isComposed(result);
    }
  }
  const root = { path: [], children: new Map() };
  leaves.forEach((tallies, feature) => {
    let node = root;
    for (const part of tallies ? data.features[feature] : []) {
      if (!node.children.has(part)) {
        node.children.set(part, { path: [...node.path, part], children: new Map(), tallies: columns.map(newTally) });
      }
      node = node.children.get(part);
      node.tallies.forEach((sum, column) => addTally(sum, tallies[column]));
    }
  });
  return root;
}

function matrixCell(tally, path, column) {
  const present = [...tally.states.keys()].filter((state) => tally.states[state]);
  if (!present.length) {
    // Under a filter, or by a route that does not take the feature, an empty cell says nothing of what ran.
    const { symbol, name } = data.states[NOT_RUN];
    return view.q || view.show || column.key.length > 1 ? null : h("span", { class: "cell none", title: name }, `${symbol} ${name}`);
  }
  const { symbol, tone } = data.states[present[0]];
  const taken = tally.states.reduce((sum, count) => sum + count) - tally.states[UNSUPPORTED];
  const notable = tally.violations || tally.states[INCONCLUSIVE];
  const counts = notable ? `${notable}/${taken}` : taken ? taken : "";
  const words = present.map((state) => `${grouped(tally.states[state])} ${data.states[state].name}`);
  const fresh = tally.violations - tally.known;
  const marks = Object.entries({ new: fresh, known: tally.known, composed: tally.composed }).filter(([, count]) => count);
  const title = [words.join(", "), ...marks.map(([word, count]) => `${grouped(count)} ${word}`)].join("; ");
  const parts = present.toReversed().filter((state) => state !== UNSUPPORTED).map((state) => (
    h("i", { class: data.states[state].tone, style: `flex:${tally.states[state]}` })));
  return h("a", {
      class: [`cell ${tone}`, ...marks.map(([word]) => word)].join(" "), title,
      "aria-label": `${path.join(" ")} on ${column.label}: ${title}`,
      href: linkTo({ cell: JSON.stringify(path), column: JSON.stringify(column.key) }),
    },
    `${symbol}\u2009${counts}`,
    taken && h("span", { class: "bar" }, parts, h("i", { style: `flex:${tally.states[UNSUPPORTED]}` })));
}

function matrixRows(node, columns, flipped) {
  return [...node.children.values()].flatMap((child) => {
    const depth = child.path.length, key = JSON.stringify(child.path), name = child.path.at(-1);
    // An op starts open and the rest closed; the address lists the exceptions.
    const open = (depth === 1) !== flipped.has(key);
    const flip = () => {
      if (!flipped.delete(key)) flipped.add(key);
      replaceView({ flip: flipped.size ? `[${[...flipped]}]` : "" });
      [...document.querySelectorAll("button[data-row]")].find((button) => button.dataset.row === key).focus({ preventScroll: true });
    };
    const label = depth < DEPTH ? h("button", { "aria-expanded": String(open), "data-row": key, click: flip }, name) : h("span", {}, name);
    const cells = columns.map((column, at) => h("td", {}, matrixCell(child.tallies[at], child.path, column)));
    const row = h("tr", { class: depth === 1 && "op" }, h("th", { scope: "row", style: `--depth:${depth - 1}` }, label), cells);
    return [row, ...(open ? matrixRows(child, columns, flipped) : [])];
  });
}

function matrix(results) {
  const columns = columnsFor(results);
  const flipped = new Set(listIn(view.flip).map((path) => JSON.stringify(path)));
  const heading = ({ key: [backend, route], label }) =>
    route ? [h("small", {}, "route"), label] : h("a", { href: linkTo({ backend }), title: "Show its routes apart" }, label);
  const frame = table("matrix", ["Feature", ...columns.map(heading)], matrixRows(featureTree(results, columns), columns, flipped));
  frame.classList.add("matrix-frame");
  frame.style.setProperty("--columns", columns.length);
  return [
    h("div", { class: "legend" }, STATES_HERE.map((number) => stateTag(number)), composedTag()),
    h("p", { class: "muted fine" },
      "A cell shows its gravest outcome, and violations (or else inconclusive results) out of results; a bold, outlined one has a new violation. ",
      "The gap in its bar is what was declined. Open a row for its conventions and types, a backend for its routes, and a cell for its findings."),
    frame,
  ];
}
