"""What frameworks call the words of an eltwise case."""

OTHER_NAMES = {
    "eltwise": "elementwise binary",
    "sum": "add addition plus addn addv2",
    "sub": "subtract subtraction minus",
    "prod": "mul multiply multiplication product",
    "div": "divide division realdiv truediv",
    "min": "minimum",
    "max": "maximum",
    "mean": "average avg",
    "pow": "power",
    "mod": "remainder floormod",
    "squared_diff": "squareddifference",
    "logical_and": "and",
    "logical_or": "or",
    "logical_xor": "xor",
    "less_equal": "le lessorequal",
    "greater_equal": "ge greaterorequal",
}
