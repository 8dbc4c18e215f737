"""Published weights, turned into ONNX graphs on first use and cached."""
