"""The data that the page's scripts read: every result, in columns, compressed."""

import base64
import gzip
import json
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from conformance.core.results.merging import golden_text, tolerance_text
from conformance.core.results.records import BackendInfo, Header
from conformance.report.digest import COMPOSED, KNOWN, Digest, Lane
from conformance.report.frameworks import is_ours
from conformance.report.states import STATES

# A rerun must not replace the report that it was copied from.
_RERUN_OUT = "reports/latest/rerun"
_PROOF_BYTES = 6_000_000
# The other violations keep their message: a published site has to stay small enough to commit.
_PUBLISHED_DETAILS_PER_FINDING = 5


@dataclass(frozen=True)
class Publication:
    """How the findings of a published page stand to its faults, which several releases may share."""

    faults: Mapping[str, str]
    """By finding id: the fault's anchor in faults.html."""
    pictured: Collection[str]
    scripted: Collection[str]
    """The findings whose script the site has no other copy of."""


def rerun_prefix(header: Header, backend: str) -> str:
    """The command that reruns one case, up to its `--case`."""
    paths = [f"./{path}" if path.startswith("-") else path for path in header["paths"]]
    options = [f"--backend={header['backends'][backend]['argument']}"]
    if header["tier"] != "default":
        options.append(f"--tier={header['tier']}")
    if profile := header.get("profile"):
        options.append(f"--profile={profile}")
    if golden := golden_text(header):
        options.append(f"--golden={golden}")
    if tolerance := tolerance_text(header):
        options.append(f"--tolerance={tolerance}")
    return shlex.join(["conformance", "run", *paths, *options, f"--out={_RERUN_OUT}"])


def payload(
    digest: Digest,
    reruns: Mapping[str, str],
    infos: Mapping[str, BackendInfo],
    published: Publication | None = None,
) -> dict[str, str]:
    """`index` is read when the page opens, `details` when a finding does.

    `reruns` has a command prefix for each backend, in the order of the columns. A `published` page keeps
    fewer violations in full, and each fault's pictures and script once.
    """
    cases = sorted(digest.cases)
    features = _numbered(digest.features)
    reasons = _numbered(sorted({reason for rows in digest.lanes.values() for _, _, reason in rows}))
    index = {
        "states": [state._asdict() for state in STATES],
        "flags": {"known": KNOWN, "composed": COMPOSED},
        "backends": [
            {"name": name, "rerun": prefix, "version": infos[name]["version"], "ours": is_ours(infos[name])}
            for name, prefix in reruns.items()
        ],
        "features": list(features),
        "cases": cases,
        "caseFeatures": [features[digest.cases[case]] for case in cases],
        "reasons": list(reasons),
        "lanes": list(_lanes(digest, _numbered(list(reruns)), _numbered(cases), reasons)),
        "findings": [
            {
                "id": finding.id,
                "backend": finding.backend,
                "cause": finding.cause,
                "entry": finding.example.get("divergence", ""),
                "fault": published.faults[finding.id] if published else None,
                "known": finding.known,
                "source": finding.example.get("source", ""),
                "upstream": finding.example.get("upstream", []),
                "state": STATES.index(finding.state),
                "count": len(finding.violations),
                "example": [finding.example["case"], finding.example["route"]],
            }
            for finding in digest.findings
        ],
    }
    violations = ",".join(_details(digest, published is not None))
    proofs = ",".join(_proofs(digest, published))
    details = f'{{"violations":[{violations}],"proofs":[{proofs}]}}'
    return {"index": packed(index), "details": _packed_text(details)}


def _numbered(values: list[Any]) -> dict[Any, int]:
    return {value: number for number, value in enumerate(values)}


def _lanes(
    digest: Digest, backends: dict[str, int], cases: dict[str, int], reasons: dict[str, int]
) -> Iterator[dict[str, Any]]:
    """A result's note is the number of its reason or, counted down from -1, of its violation."""
    lanes: defaultdict[Lane, list[tuple[int, int, int]]] = defaultdict(list)
    for lane, rows in digest.lanes.items():
        lanes[lane] = [(cases[case], code, reasons[why]) for case, code, why in rows]
    note = 0
    for finding in digest.findings:
        for violation in finding.violations:
            note -= 1
            lane = Lane(finding.backend, violation.route, violation.setting)
            lanes[lane].append((cases[violation.case], violation.code, note))
    for lane in sorted(lanes, key=lambda lane: (backends[lane.backend], lane.setting, lane.route)):
        places, codes, notes = zip(*sorted(lanes[lane]), strict=True)
        steps = [after - before for before, after in pairwise((0, *places))]
        yield lane._asdict() | {
            "backend": backends[lane.backend],
            "steps": steps,
            "codes": codes,
            "notes": notes,
        }


def _details(digest: Digest, published: bool) -> Iterator[str]:
    for finding in digest.findings:
        example = finding.example["case"], finding.example["route"]
        for number, violation in enumerate(finding.violations):
            whole = not published or number < _PUBLISHED_DETAILS_PER_FINDING or violation[:2] == example
            yield violation.details if whole else json.dumps({"message": violation.seen})


def _proofs(digest: Digest, published: Publication | None) -> Iterator[str]:
    """Pictures and reproducers, for as many findings as fit; new and large ones come first."""
    room = _PROOF_BYTES
    for finding in digest.findings:
        reproducer, pictures = finding.example.get("reproducer"), finding.example.get("pictures")
        if published:
            reproducer = reproducer if finding.id in published.scripted else None
            pictures = pictures if finding.id in published.pictured else None
        proof = json.dumps({"reproducer": reproducer, "pictures": pictures})
        if len(proof) > room and published:
            proof = json.dumps({"reproducer": reproducer, "omitted": bool(pictures)})
        elif len(proof) > room:
            proof = json.dumps({"omitted": bool(reproducer or pictures)})
        room -= len(proof)
        yield proof


def packed(data: object) -> str:
    """What the pages' `unpack` reads."""
    return _packed_text(json.dumps(data, separators=(",", ":")))


def _packed_text(text: str) -> str:
    """Base64 holds nothing that could end the element around it."""
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=5, mtime=0)).decode()
