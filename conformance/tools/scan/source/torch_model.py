"""Loads a torch model, and runs it op by op. Only the source's worker imports this."""

import traceback
from pathlib import Path
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from torch.utils.weak import WeakIdKeyDictionary

from conformance.core.errors import UserError
from conformance.core.tensors import Array
from conformance.tools.scan.source.tracing import Operation, Tracer, Watcher


def load(path: Path) -> Any:
    if path.suffix.lower() == ".pt2":
        return torch.export.load(path).module()
    # This takes both a TorchScript file and a pickled module.
    model = torch.load(str(path), "cpu", weights_only=False)
    if not callable(model):
        raise UserError(
            f"{path} holds weights and no model; give a function that loads them, as file.py:function"
        )
    return model.eval()


def _as_array(tensor: Any) -> Array:
    plain = tensor.dequantize() if tensor.is_quantized else tensor.detach().cpu()
    array: Array = (plain.float() if plain.dtype == torch.bfloat16 else plain).numpy()
    return array


def _users_line(file: Path) -> str:
    frames = [frame for frame in traceback.extract_stack() if Path(frame.filename) == file]
    return f" at {file.name}:{frames[-1].lineno}" if frames else ""


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, watch: Watcher, file: Path) -> None:
        super().__init__()
        self.watch, self.file = watch, file
        self.positions = WeakIdKeyDictionary()
        self.count = 0

    def record(self, label: str, reads: list[int], tensor: Any) -> None:
        if not tensor.is_complex():
            self.watch(Operation(label, reads), _as_array(tensor))
        else:
            self.watch(Operation(label, reads), _as_array(torch.view_as_real(tensor.resolve_conj())))
        self.positions[tensor] = self.count
        self.count += 1

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        given = filter(torch.is_tensor, tree_leaves((args, kwargs)))
        reads = [self.positions[tensor] for tensor in given if tensor in self.positions]
        results = op(*args, **kwargs or {})
        for tensor in filter(torch.is_tensor, tree_leaves(results)) if reads else ():
            self.record(f"{op.overloadpacket}{_users_line(self.file)}", reads, tensor)
        return results


def tracer(model: Any, file: Path) -> Tracer:
    def trace(feeds: dict[str, Array], watch: Watcher) -> list[tuple[int, Array]]:
        inputs = [torch.from_numpy(array.copy()) for array in feeds.values()]
        recorder = _Recorder(watch, file)
        for tensor in inputs:
            recorder.record("", [], tensor)
        with torch.no_grad(), torch.jit.optimized_execution(False), recorder:
            outputs = model(*inputs)
        tensors = filter(torch.is_tensor, tree_leaves(outputs))
        return [(recorder.positions.get(tensor, 0), _as_array(tensor)) for tensor in tensors]

    return trace
