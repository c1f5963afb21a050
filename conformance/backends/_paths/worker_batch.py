"""Converts the calls that `pieces` describes as one model, and answers with a file or a refusal for each."""

import base64
import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    from conformance.api import Unsupported

    # The adapter and the path's prelude set these before this text.
    inputs: list[np.ndarray] = []
    pieces = b""
    to_tensor: Any = None
    convert: Any = None
    split: Any = None


def reason_of(error: BaseException) -> str:
    """The first line of the error that started it. Converters wrap that in pages of advice."""
    while error.__cause__:
        error = error.__cause__
    return f"{type(error).__name__}: {next(iter(str(error).strip().splitlines()), '')}"


def arguments_of(piece: dict[str, Any]) -> Any:
    """Runs a piece's conversion in a scope of its own, as far as the arguments that it gives to `convert`."""
    scope = globals() | {name: inputs[position] for name, position in piece["constants"].items()}
    scope["convert"] = lambda *arguments: arguments
    exec(piece["conversion"], scope)
    return scope["model"]


def eager_refusal(function: Any, examples: list[np.ndarray]) -> str:
    try:
        function(*map(to_tensor, examples))
    except Exception as error:
        return f"the eager call fails at the traced shape: {reason_of(error)}"
    return ""


def side_by_side(conversions: list[Any]) -> Any:
    """The arguments of `convert` for one function that makes all the calls, each on inputs of its own."""

    def function(*tensors: Any) -> list[Any]:
        rest = iter(tensors)
        return [one(*[next(rest) for _ in examples])[0] for one, examples, _ in conversions]

    examples = [example for _, own, _ in conversions for example in own]
    return function, examples, [axes for _, _, own in conversions for axes in own]


def files_of(conversions: list[Any]) -> list[bytes]:
    try:
        whole = convert(*(conversions[0] if len(conversions) == 1 else side_by_side(conversions)))
    except (MemoryError, OSError, ImportError):
        raise  # These tell of the machine, and must not be kept as the converter's answer.
    except Exception as error:
        raise Unsupported(f"the converter refuses it: {reason_of(error)}") from error
    counts = [len(examples) for _, examples, *_ in conversions]
    return list(split(whole, counts)) if "split" in globals() else [whole]


conversions = [arguments_of(piece) for piece in json.loads(pieces)]
refusals = [eager_refusal(*arguments[:2]) for arguments in conversions]
accepted = [arguments for arguments, refusal in zip(conversions, refusals, strict=True) if not refusal]
files = iter(files_of(accepted) if accepted else [])
answers = [{"refusal": one} if one else {"file": base64.b64encode(next(files)).decode()} for one in refusals]
y = np.frombuffer(json.dumps(answers).encode(), np.uint8)
