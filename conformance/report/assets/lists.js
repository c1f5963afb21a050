// Lists of findings and of single results, and the panel of a matrix cell.

// Differences are listed apart, each with its source.
function findingList(results) {
  const counts = [...countBy(results.filter(violates), findingOf)];
  if (!counts.length) return h("p", { class: "muted" }, "No violations here.");
  counts.sort(([a, m], [b, n]) => data.findings[a].known - data.findings[b].known || n - m || a - b);
  const differs = ([number]) => data.findings[number].state === DIFFERENCE;
  const draw = ([number, count]) => {
    const finding = data.findings[number];
    const source = differs([number]) && finding.source && h("small", {}, `Source: ${finding.source}`);
    return h("li", {}, h("a", { href: linkTo({ ...NO_FINDING, finding: finding.id }) },
      stateTag(finding.state),
      h("span", { class: "cause" }, h("b", {}, finding.backend), " ", finding.cause, source),
      muted(counted(count, "result"), " ", ageTag(finding.known))));
  };
  const listOf = (part) => {
    const list = h("ul", { class: "findings" });
    return part.length && [list, paged(list, part, draw)];
  };
  const differences = listOf(counts.filter(differs));
  return [
    listOf(counts.filter((pair) => !differs(pair))),
    differences && [h("h3", {}, "Differences ", muted("intended or left open, so not scored")), differences],
  ];
}

function resultLink(result) {
  const id = h("code", {}, idOf(result));
  if (!violates(result)) return id;
  const finding = data.findings[findingOf(result)].id;
  return h("a", { href: linkTo({ finding, case: idOf(result), route: routeOf(result) }) }, id);
}

// Violations come first, gravest on top.
function resultTable(results, details, chosen) {
  const ranked = data.states.map(() => []);
  for (const result of results) ranked[stateOf(result)].push(result);
  const draw = (result) =>
    h("tr", { class: result === chosen && "chosen" },
      h("td", {}, resultLink(result), h("small", {}, [backendOf(result).name, routeOf(result)].filter(Boolean).join(" · "))),
      h("td", {}, stateTag(stateOf(result)), " ", isKnown(result) && ageTag(true), " ", unscoredTags(result),
        h("small", {}, violates(result) ? details.violations[violationOf(result)].message : data.reasons[noteOf[result]])));
  const body = h("tbody", {});
  return [table("results stacked", ["Case", "Outcome"], body), paged(body, ranked.flat(), draw, 25)];
}

function routeTable(results) {
  const draw = ([lane]) => {
    const own = results.filter((result) => laneOf[result] === lane);
    const tags = [...countBy(own, stateOf)].sort(([a], [b]) => a - b).map((pair) => [stateTag(...pair), " "]);
    const route = data.lanes[lane].route;
    return h("tr", {}, h("td", {}, route || muted("no call")), h("td", {}, tags, own.some(isComposed) && composedTag(), " ", settingTag(data.lanes[lane].setting)));
  };
  return table("routes", ["Route", "Results"], [...countBy(results, (result) => laneOf[result])].map(draw));
}

function reasonTable(results, state, heading) {
  const counts = [...countBy(results.filter(KINDS.get(state)), (result) => noteOf[result])].sort(([, m], [, n]) => n - m);
  const draw = ([reason, count]) =>
    h("tr", {}, h("td", {}, data.reasons[reason]), h("td", { class: "number" }, grouped(count)));
  const body = h("tbody", {});
  return counts.length && [h("h3", {}, heading), table("reasons", ["Reason", ""], body), paged(body, counts, draw, 8)];
}

function cellPanel(results, details) {
  const title = h("h2", {}, listIn(view.cell).join(" · "), muted(" on "), listIn(view.column).filter(Boolean).join(" · "));
  if (!results.length) return [title, h("p", { class: "muted" }, "No results here.")];
  return [
    title,
    h("h3", {}, "Findings, by cause"), findingList(results),
    h("h3", {}, "By route"), routeTable(results),
    reasonTable(results, "inconclusive", "Inconclusive"),
    reasonTable(results, "unsupported", "Unsupported"),
    h("h3", {}, counted(results.length, "result")), resultTable(results, details),
  ];
}
