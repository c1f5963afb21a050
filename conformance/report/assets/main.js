// Puts the page together, and redraws it when the address changes.

const explorer = document.getElementById("explorer");
const tabs = h("nav", {}), content = h("div", { id: "content" }), panel = h("div", {});
const closePanel = () => (view.cell || view.finding) && (location.hash = linkTo({ ...NO_PANEL, tab: view.tab || "matrix" }));
const dialog = h("dialog", { "aria-label": "Details", close: closePanel, click: (event) => event.target === dialog && closePanel() }, panel);

function choice(name, everything, values) {
  const options = [h("option", { value: "" }, everything), values.map((value) => h("option", { value }, value))];
  return h("select", { name, "aria-label": name, change: (event) => replaceView({ [name]: event.target.value }) }, options);
}

let typing;
const search = (event) => {
  clearTimeout(typing);
  typing = setTimeout(() => replaceView({ q: event.target.value }), 120);
};
const controls = [
  h("input", { name: "q", type: "search", "aria-label": "Search", placeholder: "Search cases, features, routes and causes", input: search }),
  choice("op", "All ops", [...new Set(data.features.map(([op]) => op))]),
  choice("backend", "All backends", data.backends.map(({ name }) => name)),
  choice("show", "All outcomes", [...KINDS.keys()]),
];

const TABS = new Map([
  ["matrix", matrix],
  ["findings", findingList],
  ["results", async (results) => resultTable(results, await loadDetails())],
]);
const drawn = { page: null, selected: everyResult };

async function drawPage() {
  const tab = TABS.has(view.tab) ? view.tab : "matrix";
  const key = JSON.stringify([tab, ...["q", "op", "backend", "show", "flip"].map((name) => view[name] ?? "")]);
  if (key === drawn.page) return;
  const results = select(view);
  Object.assign(drawn, { page: key, selected: results });
  for (const control of controls) control.value = view[control.name] ?? "";
  const body = results.length ? await TABS.get(tab)(results) : h("p", { class: "muted" }, "Nothing matches.");
  if (key !== drawn.page) return;
  const counts = { findings: countBy(results.filter(violates), findingOf).size, results: results.length };
  tabs.replaceChildren(...[...TABS.keys()].map((name) =>
    h("a", { href: linkTo({ tab: name }), "aria-current": name === tab && "page" },
      name[0].toUpperCase() + name.slice(1), name in counts && muted(` ${grouped(counts[name])}`))));
  const { scrollTop = 0, scrollLeft = 0 } = content.querySelector(".matrix-frame") ?? {};
  content.replaceChildren(h("div", {}, body));
  content.querySelector(".matrix-frame")?.scrollTo(scrollLeft, scrollTop);
}

async function drawPanel() {
  if (!view.cell && !view.finding) return dialog.close();
  const asked = view, details = await loadDetails();
  if (asked !== view) return;
  const results = view.cell ? inColumn(underFeature(drawn.selected, listIn(view.cell)), listIn(view.column)) : drawn.selected;
  const number = data.findings.findIndex((finding) => finding.id === view.finding);
  const back = view.cell && view.finding && h("a", { href: linkTo(NO_FINDING) }, "← ", listIn(view.cell).join(" · "));
  const toolbar = h("div", { class: "toolbar" },
    h("span", {}, back), copyButton("Copy link", () => location.href), h("button", { click: closePanel, autofocus: "" }, "Close"));
  const body = !view.finding ? cellPanel(results, details)
    : number < 0 ? h("p", {}, "This report has no such finding.") : findingPanel(number, results, details);
  panel.replaceChildren(h("div", {}, toolbar, body));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTo(0, 0);
}

async function draw() {
  // The page is drawn as if no panel were open, since its links outlive the panel.
  view = { ...readView(), ...NO_PANEL };
  await drawPage();
  view = readView();
  await drawPanel();
}

function replaceView(changes) {
  history.replaceState(null, "", linkTo(changes));
  draw();
}

// A link that changes the page below, rather than opening or closing the panel, also scrolls there.
async function follow(event) {
  const wasOpen = event && (view.cell || view.finding);
  await draw();
  if (!wasOpen && !dialog.open && location.hash.length > 1) explorer.scrollIntoView();
}

explorer.append(tabs, h("div", { class: "filters" }, controls), content, dialog);
addEventListener("hashchange", follow);
await follow();
document.body.dataset.ready = "true";
