"""Loads an ncnn net from memory and runs it. ncnn reports a failure by a status, which these raise."""

import ncnn


def check(status: int, call: str) -> None:
    if status != 0:
        raise RuntimeError(f"{call} returned {status}")


def load(param: str, weights: bytes = b"") -> ncnn.Net:
    net = ncnn.Net()
    check(net.load_param_mem(param), "load_param_mem")
    if weights:
        net.load_model_mem(weights)
    else:
        check(net.load_model(ncnn.DataReaderFromEmpty()), "load_model")
    return net


def extract(net: ncnn.Net, blobs: dict[str, ncnn.Mat]) -> ncnn.Mat:
    with net.create_extractor() as extractor:
        for name, blob in blobs.items():
            check(extractor.input(name, blob), "input")
        status, output = extractor.extract("y")
        check(status, "extract")
        return output
