"""Compiles a function with torch.compile, so that it cannot run eagerly without a word."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    import torch

    from conformance.api import Unsupported


def convert(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> Any:
    """It compiles at the first call, since the code depends on the strides of the real tensors."""
    torch.compiler.reset()  # Earlier graphs would count towards the limit on recompiling.
    torch._dynamo.utils.counters.clear()
    compiled = torch.compile(function, fullgraph=True)

    def model(*tensors: torch.Tensor) -> Any:
        try:
            if any(open_axes):
                compiled(*map(stand_in, tensors, examples, open_axes))
            outputs = compiled(*tensors)
        except torch._dynamo.exc.TorchDynamoException as error:
            # Failing to trace or lower a call is a refusal. Writing C++ that does not compile is a fault.
            if "CppCompileError" in str(error):
                raise
            raise Unsupported(f"the compiler refuses it: {str(error).splitlines()[0]}") from error
        if not torch._dynamo.utils.counters["stats"]["unique_graphs"]:
            raise RuntimeError("torch.compile ran the call eagerly")
        return outputs

    return model


def stand_in(real: torch.Tensor, example: np.ndarray, open_axes: list[int]) -> torch.Tensor:
    """A tensor of the example's shape, with its axes in the same order in memory as the real one's."""
    ones = torch.empty_permuted(example.shape, real.dim_order(), dtype=real.dtype).fill_(1)
    torch._dynamo.maybe_mark_dynamic(ones, open_axes)
    return ones
