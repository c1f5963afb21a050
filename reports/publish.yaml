# The run behind reports/published/. `make publish` uses it; `make backends` installs what it needs.
out: latest/publish
backends:
  - reference
  - opencl
  - tensorflow
  - torch
  - onnxruntime
  - opencv
  - opencv-dnn
  - {name: opencv-4, backend: opencv, python: ../.venv-opencv4}
  - {name: opencv-dnn-4, backend: opencv-dnn, python: ../.venv-opencv4}
  - name: opencv-dnn-4-opencl
    backend: opencv-dnn
    python: ../.venv-opencv4
    options: {target: opencl, driver: libpocl.so.2}
    timeout: 15
  - openvino
  - litert
  - ncnn
  - pillow
  - armnn
  - acl
