"""Gives each backend of each run a column of its own. Only the parts of one run are ever joined."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from conformance.core.errors import UserError
from conformance.core.results.merging import Merged, differences, tolerance_text
from conformance.core.results.reading import Run
from conformance.core.results.records import BackendInfo, Header, Result
from conformance.core.results.sameness import lasting_digests
from conformance.report.overview import Notice
from conformance.report.payload import rerun_prefix
from conformance.tools.publish.privacy import Censor


@dataclass
class Column:
    name: str
    """The backend's name in its own run."""
    run: Merged
    info: BackendInfo
    censor: Censor

    @property
    def header(self) -> Header:
        return self.run.header

    @property
    def rerun(self) -> str:
        paths = [PurePath(path).name for path in self.header["paths"]]
        return rerun_prefix({**self.header, "paths": paths, "backends": {self.name: self.info}}, self.name)

    @property
    def origin(self) -> str:
        header, machine = self.header, self.header["machine"]
        hardware = ", ".join(str(machine[key]) for key in ("cpu", "system") if key in machine)
        flags = machine.get("vector")
        vector = f" ({' '.join(map(str, flags))})" if flags and isinstance(flags, list) else ""
        tolerance = f", tolerance {tolerance_text(header)}" if header["tolerance"] else ""
        return (
            f"{header['started'][:10]} on {hardware}{vector}; corpus {header['corpus']}, "
            f"tier {header['tier']}{tolerance}; conformance {header['libraries'].get('conformance', '')}"
        )

    def distinctions(self) -> tuple[str, ...]:
        """What may tell it from a column of the same name, the most telling first."""
        return (
            self.info["version"],
            str(self.header["machine"].get("cpu", "")),
            self.info["device"],
            f"corpus {self.header['corpus'][:8]}",
            f"tolerance {tolerance_text(self.header) or 'derived'}",
            "declared precision" if "precision" in self.info else "",
        )


class Columns:
    def __init__(self, runs: Sequence[Run], mixed: bool) -> None:
        """Raises `UserError` for different corpora or tolerances, unless `mixed` allows them."""
        self.mixed = differences(runs)
        if self.mixed and not mixed:
            raise UserError(
                *self.mixed, "their scores are not comparable; add --mixed to publish them marked as such"
            )
        parts: defaultdict[str, list[Run]] = defaultdict(list)
        for run in runs:
            parts[_identity(run.header)].append(run)
        self.runs = [Merged(group) for group in parts.values()]
        self.by_label = _labelled([column for run in self.runs for column in _columns(run)])

    def results(self) -> Iterator[Result]:
        for run in self.runs:
            own = {
                column.name: (label, column) for label, column in self.by_label.items() if column.run is run
            }
            for result in run.results():
                result["backend"], column = own[result["backend"]]
                if result["verdict"] != "pass":
                    result = column.censor.result(result)
                yield result

    def left_out(self) -> dict[str, str]:
        present = {column.name for column in self.by_label.values()}
        names = {name for run in self.runs for name in run.header["left_out"]}
        return dict.fromkeys(sorted(names - present), "not installed")

    def notices(self) -> Iterator[Notice]:
        """What qualifies the whole site. Call this once the results have been read."""
        if self.mixed:
            origins = [f"{label}: {column.origin}" for label, column in self.by_label.items()]
            text = "Their scores are not comparable, and a case of another corpus counts as not run."
            yield Notice("These runs differ in corpus or tolerance", text, origins, serious=True)
        for run in self.runs:
            labels = ", ".join(label for label, column in self.by_label.items() if column.run is run)
            if not run.complete or (run.header["shard"] or [1])[-1] > 1:
                yield Notice("Incomplete run", f"Some cases were not run on {labels}.", serious=True)
            if "golden" in run.header:
                text = f"{labels}: a pass is equal to another backend's output, which may itself be wrong."
                yield Notice("Compared with a golden backend", text, serious=True)
            if profile := run.header.get("profile"):
                yield Notice(
                    f"Profile {profile}", f"{labels}: only its scope, at its accuracy.", serious=True
                )
            for note in run.header.get("merged", ()):
                yield Notice(f"Joined from several files: {labels}", note)


def _identity(header: Header) -> str:
    """What the parts of one run share. Shards may run on different machines, but whole runs may not."""
    infos = header["backends"]
    backends = {
        name: [info["version"], info["argument"], info.get("precision")] for name, info in infos.items()
    }
    place = None if header["shard"] else [header["machine"], {name: infos[name]["device"] for name in infos}]
    standard = [header["tolerance"], header.get("profile"), header.get("golden")]
    return json.dumps([header["corpus"], standard, backends, lasting_digests(header), place], sort_keys=True)


def _columns(run: Merged) -> Iterator[Column]:
    for name, info in run.header["backends"].items():
        censor = Censor(info["argument"])
        device, version = censor.text(info["device"]), censor.text(info["version"])
        yield Column(
            name, run, {**info, "argument": censor.argument, "device": device, "version": version}, censor
        )


def _labelled(columns: list[Column]) -> dict[str, Column]:
    labelled: dict[str, Column] = {}
    for column in columns:
        rivals = [other for other in columns if other.name == column.name]
        # A plug-in that never started has only its path for a name.
        words = [column.censor.text(column.name)]
        for place, own in enumerate(column.distinctions()):
            alike = [other for other in rivals if other.distinctions()[place] == own]
            if own and len(alike) < len(rivals):
                words.append(own)
            rivals = alike
        label = " ".join(words)
        while label in labelled:
            label += "'"
        labelled[label] = column
    return labelled
