"""What all conversion paths share. A path takes an adapter's eager call through a compiler or a converter.

`--backend FRAMEWORK,via=NAME` finds `ADAPTER` in `backends/FRAMEWORK/via_NAME.py`, with its known divergences
in `known-NAME.yaml`. To add a path:

1. Subclass one of these, and set `framework` to the framework's `Framework`:

   | Base                  | For                                        | Its worker defines                |
   |-----------------------|--------------------------------------------|-----------------------------------|
   | `adapter.Compiler`    | a function that is compiled and called     | `convert`                         |
   | `converter.Converter` | a file that is written, cached and run     | `convert`, `load_model`, `split`  |
   | `onnx_path.OnnxPath`  | an ONNX file, on the runtime of `runtime=` | `convert`                         |

2. Write the worker's functions, in `worker_via_NAME.py`. Reproducers quote them: use frameworks alone.

   - `convert(function, examples, open_axes)`. `function` takes the framework's tensors, and returns a list of
     them. `examples` holds an array for each argument, and `open_axes` the axes of each that may take any
     length. A compiler returns the compiled function. A converter returns a file as bytes, and raises to
     refuse. It names the inputs x0, x1, ... and the outputs y0, y1, ..., if its format has names.
   - `load_model(file)` returns a function from a list of arrays to the one output array.
   - `split(file, counts)`, where `batch_size` is over 1. `function` is then many calls side by side, of
     which call `i` takes the next `counts[i]` arguments and gives output `i`. It returns a file for each,
     which must not depend on the others. Each is cached, loaded and run alone.

3. Set `cases_per_kind`, and perhaps `named_cases`, if the path is too slow for the whole corpus: see `base`.

Override `eager_calls` to leave calls out or to change them, and `read` to let the engine tell the converter's
faults from the runtime's (see `run/steps.py`). `torch/via_onnx.py` is an example.
"""
