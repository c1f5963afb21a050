"""Cuts a .tflite model of many calls into a model for each. No name or order in one depends on the others."""

import copy
from typing import Any

import flatbuffers
from ai_edge_litert import schema_py_generated as schema


def split(file: bytes, counts: list[int]) -> list[bytes]:
    whole = schema.ModelT.InitFromPackedBuf(file)
    [signature] = whole.signatureDefs
    index_of = {one.name.decode(): one.tensorIndex for one in (*signature.inputs, *signature.outputs)}
    files, first = [], 0
    for position, count in enumerate(counts):
        part = part_of(whole, [index_of[f"x{first + at}"] for at in range(count)], index_of[f"y{position}"])
        builder = flatbuffers.Builder()
        builder.Finish(part.Pack(builder), b"TFL3")
        files.append(bytes(builder.Output()))
        first += count
    return files


def part_of(whole: Any, inputs: list[int], output: int) -> Any:
    """The model that computes one output from these inputs."""
    [graph] = whole.subgraphs
    producers = {index: operator for operator in graph.operators or () for index in operator.outputs}
    new_index = {index: position for position, index in enumerate(inputs)}
    part = schema.ModelT(version=whole.version, operatorCodes=[], buffers=[schema.BufferT()])
    operators, tensors = list[Any](), list[Any]()

    def renumbered(index: int) -> int:
        """A tensor's index in the part, once the operators that lead to it are there. -1 is no tensor."""
        if index in producers and index not in new_index:
            operator = copy.copy(producers[index])
            operator.inputs = [renumbered(source) for source in operator.inputs]
            operator.outputs = [new_index.setdefault(own, len(new_index)) for own in operator.outputs]
            part.operatorCodes.append(whole.operatorCodes[operator.opcodeIndex])
            operator.opcodeIndex, operator.debugMetadataIndex = len(operators), -1
            operators.append(operator)
        return new_index.setdefault(index, len(new_index)) if index >= 0 else -1

    outputs = [renumbered(output)]
    for index, position in new_index.items():
        tensor = copy.copy(graph.tensors[index])
        buffer = whole.buffers[tensor.buffer]
        tensor.name, tensor.buffer = f"x{position}" if index in inputs else f"v{position}", 0
        if buffer.data is not None:
            tensor.buffer = len(part.buffers)
            part.buffers.append(buffer)
        tensors.append(tensor)
    fed = list(range(len(inputs)))
    part.subgraphs = [schema.SubGraphT(tensors=tensors, inputs=fed, outputs=outputs, operators=operators)]
    return part
