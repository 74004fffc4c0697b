"""Our own ONNX graph for ModernBERT, and the readers that find its weights."""
