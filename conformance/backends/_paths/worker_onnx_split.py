"""Cuts an ONNX model of many calls into a model for each. No name or order in one depends on the others."""

from typing import Any


def split(file: bytes, counts: list[int]) -> list[bytes]:
    import onnx

    whole, files, first = onnx.load_from_string(file), [], 0
    for position, count in enumerate(counts):
        graph = part_of(whole.graph, f"y{position}", {f"x{first + at}": f"x{at}" for at in range(count)})
        domains = {"", *(node.domain for node in graph.node)}
        opsets = [opset for opset in whole.opset_import if opset.domain in domains]
        model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=whole.ir_version)
        model.producer_name, model.producer_version = whole.producer_name, whole.producer_version
        if len(domains) > 1:
            model.functions.extend(whole.functions)
        files.append(model.SerializeToString())
        first += count
    return files


def part_of(whole: Any, output: str, inputs: dict[str, str]) -> Any:
    """The graph that computes one output. `inputs` gives the new name of each of its inputs."""
    import onnx

    producers = {name: node for node in whole.node for name in node.output}
    nodes: list[Any] = []
    needed: list[str] = []

    def visit(name: str) -> None:
        if name and name not in needed:
            needed.append(name)
            if (node := producers.get(name)) is not None:
                needed.extend(other for other in node.output if other and other != name)
                for source in names_read_by(node):
                    visit(source)
                nodes.append(node)

    def among(tensors: Any, names: Any) -> list[Any]:
        by_name = {tensor.name: tensor for tensor in tensors}
        return [by_name[name] for name in names if name in by_name]

    visit(output)
    graph = onnx.helper.make_graph(
        nodes,
        "call",
        among(whole.input, [*inputs, *(name for name in needed if name not in inputs)]),
        among(whole.output, [output]),
        among(whole.initializer, needed),
        value_info=among(whole.value_info, needed),
    )
    rename(graph, {"": "", output: "y0", **inputs}, {})
    return graph


def subgraphs_of(node: Any) -> list[Any]:
    return [attribute.g for attribute in node.attribute if attribute.HasField("g")]


def names_read_by(node: Any) -> list[str]:
    inner = [name for graph in subgraphs_of(node) for one in graph.node for name in names_read_by(one)]
    return [*node.input, *inner]


def rename(graph: Any, values: dict[str, str], lengths: dict[str, str]) -> None:
    """Numbers the values and the open lengths in the order that they appear, and drops all notes."""

    def renamed(name: str) -> str:
        return values.setdefault(name, f"v{len(values)}")

    for node in graph.node:
        node.input[:], node.output[:] = map(renamed, list(node.input)), map(renamed, list(node.output))
        node.name = f"{node.op_type}_{node.output[0]}"
        for subgraph in subgraphs_of(node):
            subgraph.name = node.name
            rename(subgraph, values, lengths)
    for tensor in (*graph.input, *graph.output, *graph.value_info, *graph.initializer):
        tensor.name = renamed(tensor.name)
    for tensor in (*graph.input, *graph.output, *graph.value_info):
        for length in tensor.type.tensor_type.shape.dim:
            if length.dim_param:
                length.dim_param = lengths.setdefault(length.dim_param, f"n{len(lengths)}")
    for item in (*graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        item.ClearField("doc_string")
        item.ClearField("metadata_props")
