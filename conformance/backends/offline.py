"""Outputs computed elsewhere and brought back; what `conformance judge` runs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar

from conformance.api import Spec
from conformance.backends._stored_outputs import read_output
from conformance.backends.adapter import Adapter
from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.core.names import file_name
from conformance.core.tensors import Array
from conformance.formats.onnx.readings import OPEN_KEYS


class Offline(Adapter):
    automatic = False
    live = False
    accepts: ClassVar = {
        "outputs": "the folder that holds a folder per case",
        "version": "the version of what computed them",
        "device": "where they were computed",
    }

    def command(self) -> Sequence[str]:
        if "outputs" not in self.options or not Path(self.options["outputs"]).is_dir():
            raise UserError(f"offline needs a folder of outputs, not {self.options.get('outputs')}")
        # Outputs in ONNX's own format come from the exported models, not from the cases' keys.
        if any(Path(self.options["outputs"]).glob("*/output.pb")):
            self.open_keys = OPEN_KEYS
        return super().command()

    def probe(self) -> str:
        return f"about = { {key: str(self.options.get(key, '')) for key in ('version', 'device')}!r}"

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        yield Call("stored", shown="the stored output")

    def stored_output(self, case_id: str, dtype: str, shapes: Sequence[Sequence[int]]) -> Array:
        return read_output(Path(self.options["outputs"], file_name(case_id)), dtype, shapes)


ADAPTER = Offline
