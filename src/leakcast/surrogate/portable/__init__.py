"""A network as an ONNX graph, traced from the very code that `predict` runs."""
