"""OpenVINO's arithmetic, comparison, logical and bitwise operations as case entries."""

from conformance.api import Unsupported
from conformance.core.tensors import INTEGERS
from conformance.formats.nodes import Entry, without_own_dtype
from conformance.formats.openvino.operations import ON_BOOL, ON_FLOATS
from conformance.formats.openvino.reading.tensors import Operation, Tensors

OPERATIONS = {function.replace("_", ""): name for name, function in (ON_FLOATS | ON_BOOL).items()}
"""By an operation's type in lower case."""


def eltwise_entry(operation: Operation, tensors: Tensors) -> Entry:
    name, given = OPERATIONS[operation.get_type_name().lower()], operation.get_attributes()
    if given.get("auto_broadcast", "numpy") not in ("numpy", "none", "explicit"):
        raise Unsupported(f"it broadcasts by the rule {given['auto_broadcast']}")
    first, second = map(tensors.operand, operation.input_values())
    if name == "div" and first["dtype"] in INTEGERS and given["m_pythondiv"]:
        name = "floor_div"
    # A slope of one axis that fits the channels is lined up with them.
    if name == "prelu" and len(first["shape"]) > 2 and second["shape"] == first["shape"][1:2]:
        second["shape"] = second["shape"] + [1] * (len(first["shape"]) - 2)
        if "values" in second:
            second["values"] = second["values"].reshape(second["shape"])
    inputs = without_own_dtype([first, second], first["dtype"])
    return {"op": "eltwise", "operation": name, "dtype": first["dtype"], "inputs": inputs}
