// The panel of one finding: a chosen violation in full, the proof, and all its violations.

const shellQuoted = (text) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`);

function worstTable(worst) {
  const cells = ([index, actual, expected, low, high]) => [index, actual, expected, low === high ? `only ${low}` : `${low} to ${high}`];
  const rows = worst.map((element) => h("tr", {}, cells(element).map((text) => h("td", {}, text))));
  return [h("h3", {}, "Worst elements"), table("worst", ["Index", "Actual", "Expected", "Accepted"], rows)];
}

function remarks({ step, sweep, tolerance, altered_inputs: altered }) {
  const listed = (object, word) => Object.entries(object).map(word).join(", ");
  return [
    step && `It arose in ${step}.`,
    sweep && `Members of this sweep: ${listed(sweep, ([verdict, count]) => `${grouped(count)} ${verdict}`)}.`,
    tolerance && `Judged by a user's tolerance: ${listed(tolerance, (pair) => pair.join(" "))}.`,
    altered && "The call wrote to its inputs.",
  ].map((text) => text && h("p", { class: "notice" }, text));
}

function findingPanel(number, selected, details) {
  const finding = data.findings[number], proof = details.proofs[number];
  const ofFinding = (result) => violates(result) && findingOf(result) === number;
  const all = everyResult.filter(ofFinding), narrowed = selected.filter(ofFinding);
  const listed = narrowed.length ? narrowed : all;
  const named = (id, route) => all.find((result) => idOf(result) === id && routeOf(result) === route);
  const example = named(...finding.example);
  const chosen = named(view.case, view.route ?? "") ?? (listed.includes(example) ? example : listed[0]);
  const record = details.violations[violationOf(chosen)];
  const figures = proof.pictures?.figures ?? [];
  return [
    h("div", {}, stateTag(stateOf(chosen)), " ", ageTag(finding.known), " ", unscoredTags(chosen), " ",
      h("b", {}, finding.backend), " ", finding.entry && h("code", { class: "muted" }, finding.entry)),
    h("h2", {}, finding.cause),
    finding.source && h("p", {}, h("b", {}, "Source: "), linked(finding.source)),
    finding.upstream.length && h("p", {}, h("b", {}, "Reported upstream: "), linked(finding.upstream.join(" "))),
    finding.fault && h("p", {}, h("a", { href: `faults.html#${finding.fault}` },
      finding.state === DIFFERENCE ? "The releases that show it" : "The releases that show it, and a report to copy")),
    h("p", {}, h("code", {}, idOf(chosen)), routeOf(chosen) && muted(` by route ${routeOf(chosen)}`)),
    h("p", { class: "seen" }, record.message),
    remarks(record),
    snippet("Native call", record.call),
    figures.length && chosen !== example && h("p", { class: "muted" }, "The pictures are of ", resultLink(example), "."),
    figures.length && drawFigures(figures),
    record.worst && worstTable(record.worst),
    snippet("Log", record.detail),
    snippet("Run it again", `${backendOf(chosen).rerun} ${shellQuoted(`--case=${idOf(chosen)}`)}`),
    snippet("Reproducer", proof.reproducer),
    proof.omitted && h("p", { class: "notice" }, `This page is full: the pictures ${proof.reproducer ? "" : "and the reproducer "}are in results.jsonl.`),
    snippet("As a case file", record.entry),
    h("h3", {}, `${counted(listed.length, "result")} with this cause`,
      listed.length < all.length && muted(` here; ${grouped(all.length)} in all`)),
    resultTable(listed, details, chosen),
  ];
}
