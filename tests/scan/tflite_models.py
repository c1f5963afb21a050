"""Builds small .tflite models."""

import numpy as np

from tests.needs import imported

schema = imported("ai_edge_litert.schema_py_generated")
flatbuffers = imported("flatbuffers")


class Net:
    def __init__(self):
        self.graph = schema.SubGraphT(tensors=[], inputs=[], outputs=[], operators=[])
        self.model = schema.ModelT(
            version=3, operatorCodes=[], subgraphs=[self.graph], buffers=[schema.BufferT()]
        )

    def tensor(self, name, shape, dtype, quant):
        """A length of -1 is open."""
        tensor = schema.TensorT(
            name=name, shape=list(map(abs, shape)), shapeSignature=list(shape), hasRank=True
        )
        tensor.type = getattr(schema.TensorType, dtype.upper())
        if quant:
            tensor.quantization = schema.QuantizationParametersT(scale=[quant[0]], zeroPoint=[quant[1]])
        self.graph.tensors.append(tensor)
        return len(self.graph.tensors) - 1

    def input(self, name, shape, dtype="float32", quant=None):
        self.graph.inputs.append(self.tensor(name, shape, dtype, quant))
        return self.graph.inputs[-1]

    def constant(self, array, quant=None):
        index = self.tensor(f"constant{len(self.model.buffers)}", array.shape, array.dtype.name, quant)
        self.graph.tensors[index].buffer = len(self.model.buffers)
        self.model.buffers.append(schema.BufferT(data=np.frombuffer(array.tobytes(), np.uint8)))
        return index

    def op(self, kind, inputs, name, shape, options=None, dtype="float32", quant=None):
        code, output = getattr(schema.BuiltinOperator, kind), self.tensor(name, shape, dtype, quant)
        operator = schema.OperatorT(len(self.model.operatorCodes), inputs, [output], builtinOptions=options)
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, type(options).__name__[:-1])
        custom = "Warp" if kind == "CUSTOM" else None
        self.model.operatorCodes.append(schema.OperatorCodeT(min(code, 127), custom, builtinCode=code))
        self.graph.operators.append(operator)
        self.graph.outputs.append(output)
        return output

    def save(self, folder):
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        (folder / "model.tflite").write_bytes(builder.Output())
        return folder / "model.tflite"
