// The matrix: features as a tree of op, mode, convention and dtype, against backends or one backend's routes.

const DEPTH = 4;
const [UNSUPPORTED, NOT_RUN, INCONCLUSIVE] = ["unsupported", "not run", "inconclusive"].map(stateNumber);
// What is built from general tensor ops says nothing of the framework's ops, but a new violation is never hidden.
const cellStateOf = (result) => (isComposed(result) && !isNew(result) ? NO_NATIVE_OP : stateOf(result));
const STATES_HERE = [...new Set([NOT_RUN, ...countBy(everyResult, cellStateOf).keys()])].sort((a, b) => a - b);

const newTally = () => ({ states: data.states.map(() => 0), bugs: 0, new: 0 });

function addTally(sum, part) {
  part.states.forEach((count, state) => (sum.states[state] += count));
  for (const key of ["bugs", "new"]) sum[key] += part[key];
}

// The backend's default path, and beside it each other setting.
function pathColumns({ name, version, ours }) {
  const settings = new Set(data.lanes.filter((lane) => holds([name], lane) && lane.setting).map((lane) => lane.setting));
  return [
    { key: [name, null, ""], label: name, note: ours ? "ours" : version, whole: true },
    ...[...settings].map((setting) => ({ key: [name, null, setting], label: `${name} ${setting}`, note: "not scored" })),
  ];
}

function columnsFor(results) {
  const only = data.backends.length === 1 ? data.backends[0] : data.backends.find(({ name }) => name === view.backend);
  if (!only) return data.backends.flatMap(pathColumns);
  const used = [...countBy(results, (result) => laneOf[result]).keys()].map((lane) => data.lanes[lane]);
  const routes = used.filter((lane) => lane.route).map(({ route, setting }) => (
    { key: [only.name, route, setting], label: route, note: setting ? `route ${setting}` : "route" }));
  return [...pathColumns(only), ...(routes.length > 1 ? routes : [])];
}

function featureTree(results, columns) {
  const leaves = data.features.map(() => null);
  const columnsOfLane = data.lanes.map((lane) => [...columns.keys()].filter((column) => holds(columns[column].key, lane)));
  for (const result of results) {
    const tallies = (leaves[featureOf(result)] ??= columns.map(newTally));
    for (const column of columnsOfLane[laneOf[result]]) {
      const tally = tallies[column];
      const state = cellStateOf(result);
      tally.states[state]++;
      tally.bugs += violates(result) && state !== DIFFERENCE && state !== NO_NATIVE_OP;
      tally.new += isNew(result);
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
    return view.q || view.show || !column.whole ? null : h("span", { class: "cell none", title: name }, `${symbol} ${name}`);
  }
  const { symbol, tone } = data.states[present[0]];
  const declined = tally.states[UNSUPPORTED] + tally.states[NO_NATIVE_OP];
  const taken = tally.states.reduce((sum, count) => sum + count) - declined;
  const notable = tally.bugs || tally.states[DIFFERENCE] || tally.states[INCONCLUSIVE];
  const counts = notable ? `${notable}/${taken}` : taken || (tally.states[NO_NATIVE_OP] ? "no native op" : "");
  const words = present.map((state) => `${grouped(tally.states[state])} ${data.states[state].name}`);
  const title = words.join(", ") + (tally.new ? `; ${grouped(tally.new)} new` : "");
  const parts = present.toReversed().filter((state) => state !== UNSUPPORTED && state !== NO_NATIVE_OP).map((state) => (
    h("i", { class: data.states[state].tone, style: `flex:${tally.states[state]}` })));
  return h("a", {
      class: `cell ${tone}${tally.new ? " new" : ""}`, title,
      "aria-label": `${path.join(" ")} on ${column.label}: ${title}`,
      href: linkTo({ cell: JSON.stringify(path), column: JSON.stringify(column.key) }),
    },
    `${symbol}\u2009${counts}`,
    taken && h("span", { class: "bar" }, parts, h("i", { style: `flex:${declined}` })));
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
  const heading = ({ key: [backend], label, note, whole }) =>
    [note && h("small", {}, note), whole ? h("a", { href: linkTo({ backend }), title: "Show its routes apart" }, label) : label];
  const frame = table("matrix", ["Feature", ...columns.map(heading)], matrixRows(featureTree(results, columns), columns, flipped));
  frame.classList.add("matrix-frame");
  frame.style.setProperty("--columns", columns.length);
  return [
    h("div", { class: "legend" }, STATES_HERE.map((number) => stateTag(number))),
    h("p", { class: "muted fine" },
      "A cell shows its gravest outcome, and bugs (or else differences, or inconclusive results) out of results; a bold, outlined one has a new violation. ",
      "The gap in its bar is what was declined or has no native op. Open a row for its conventions and types, a backend for its routes, and a cell for its findings."),
    frame,
  ];
}
