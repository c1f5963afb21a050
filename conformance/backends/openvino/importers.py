"""What the targets share that load each case as a file, through one of OpenVINO's own importers."""

from collections.abc import Mapping
from typing import Any, ClassVar

from conformance.backends._paths.adapter import SUBSET_OPTION
from conformance.backends._paths.base import PathAdapter
from conformance.backends.adapter import worker_source
from conformance.backends.openvino import OpenVino

RUN = "request.infer(share_outputs=True)"
FETCH = "y = output_of(request)"


class Importer(PathAdapter):
    install = OpenVino.install
    modules: tuple[str, ...] = OpenVino.modules
    accepts: ClassVar[Mapping[str, str]] = {**OpenVino.accepts, **SUBSET_OPTION}
    borrows_known_from = "openvino"

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        self.plugin = OpenVino(options, python)
        self.refusals = (*self.plugin.refusals, *self.refusals)

    def environment(self) -> Mapping[str, str]:
        return self.plugin.environment()

    def prelude(self) -> str:
        return "\n".join([self.plugin.prelude(), worker_source(__package__, "worker_importers.py")])

    def probe(self) -> str:
        return self.plugin.probe()
