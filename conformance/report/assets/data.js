// The results, unpacked into parallel arrays. A result is its position in them.

const data = await unpack("index-data");
let loadingDetails;
const pageRead = new Promise((resolve) =>
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve());
const loadDetails = () => (loadingDetails ??= pageRead.then(() => unpack("details-data")));

const total = data.lanes.reduce((sum, lane) => sum + lane.codes.length, 0);
const [laneOf, caseOf, codeOf, noteOf] = Array.from({ length: 4 }, () => new Int32Array(total));
const everyResult = new Int32Array(total).map((_, result) => result);
{
  let result = 0;
  data.lanes.forEach((lane, number) => {
    laneOf.fill(number, result);
    codeOf.set(lane.codes, result);
    noteOf.set(lane.notes, result);
    let place = 0;
    for (const step of lane.steps) caseOf[result++] = place += step;
  });
}
// Violations are numbered finding by finding.
const findingOfViolation = data.findings.flatMap((finding, number) => Array(finding.count).fill(number));

const violates = (result) => noteOf[result] < 0;
const violationOf = (result) => -1 - noteOf[result];
const findingOf = (result) => findingOfViolation[violationOf(result)];
const stateOf = (result) => codeOf[result] % data.flags.known;
const isKnown = (result) => (codeOf[result] & data.flags.known) > 0;
const isComposed = (result) => (codeOf[result] & data.flags.composed) > 0;
const idOf = (result) => data.cases[caseOf[result]];
const featureOf = (result) => data.caseFeatures[caseOf[result]];
const routeOf = (result) => data.lanes[laneOf[result]].route;
const backendOf = (result) => data.backends[data.lanes[laneOf[result]].backend];

const settingOf = (result) => data.lanes[laneOf[result]].setting;
const stateNumber = (name) => data.states.findIndex((state) => state.name === name);
const [DIFFERENCE, NO_NATIVE_OP] = ["difference", "no native op"].map(stateNumber);
const isNew = (result) => violates(result) && !isKnown(result);

const KINDS = new Map([
  ["violations", (result) => violates(result) && stateOf(result) !== DIFFERENCE],
  ["new", isNew],
  ["known", isKnown],
  ...data.states.map((state, number) => [state.name, (result) => stateOf(result) === number]),
  ["no native op", isComposed],
]);

// The results under a feature's first parts, such as ["resize", "linear"].
function underFeature(results, path) {
  const inside = data.features.map((feature) => path.every((part, depth) => feature[depth] === part));
  return results.filter((result) => inside[featureOf(result)]);
}

// A column is a backend, and may be narrowed to one route or one setting. The default path's setting is empty.
const holds = ([backend, route, setting], lane) =>
  data.backends[lane.backend].name === backend && (route ?? lane.route) === lane.route && (setting ?? lane.setting) === lane.setting;

function inColumn(results, column) {
  const inside = data.lanes.map((lane) => holds(column, lane));
  return results.filter((result) => inside[laneOf[result]]);
}

let lowerCaseIds;
function mentioning(results, word) {
  const has = (...texts) => texts.join(" ").toLowerCase().includes(word);
  lowerCaseIds ??= data.cases.map((id) => id.toLowerCase());
  const cases = lowerCaseIds.map((id) => id.includes(word));
  const features = data.features.map((feature) => has(...feature));
  const lanes = data.lanes.map((lane) => has(data.backends[lane.backend].name, lane.route, lane.setting));
  const findings = data.findings.map((finding) => has(finding.cause, finding.entry));
  const reasons = data.reasons.map((reason) => has(reason));
  return results.filter(
    (result) =>
      cases[caseOf[result]] || features[featureOf(result)] || lanes[laneOf[result]] ||
      (violates(result) ? findings[findingOf(result)] : reasons[noteOf[result]]),
  );
}

function select({ q, op, backend, show }) {
  let results = everyResult;
  if (op) results = underFeature(results, [op]);
  if (backend) results = inColumn(results, [backend]);
  if (KINDS.has(show)) results = results.filter(KINDS.get(show));
  for (const word of q?.toLowerCase().match(/\S+/g) ?? []) results = mentioning(results, word);
  return results;
}

// How many results have each key, in order of first appearance.
function countBy(results, key) {
  const counts = new Map();
  for (const result of results) {
    const found = key(result);
    counts.set(found, (counts.get(found) ?? 0) + 1);
  }
  return counts;
}
