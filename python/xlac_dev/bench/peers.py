"""The runtimes that xlac is compared with, and the conversions that they need."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Conversion:
    """A module of converters/. Its results are cached under all that they depend on."""

    module: str
    packages: tuple[str, ...]
    is_native: bool = False
    # Whether the result depends on the values of the inputs.
    is_calibrated: bool = False
    # Raise it when the module's output changes.
    revision: int = 1


GRAPH = Conversion("graph", ("tensorflow-cpu",))
TFLITE = Conversion("tflite", ("tensorflow-cpu",))
ONNX = Conversion("onnx", ("tensorflow-cpu", "tf2onnx", "onnx"))
TFCOMPILE = Conversion("tfcompile", ("tfcompile",), is_native=True)


@dataclass(frozen=True)
class Peer:
    title: str
    # A module of runners/, and a function in it.
    loader: str
    conversion: Conversion
    variables: dict[str, str] = field(default_factory=dict)


TENSORFLOW_PEERS = {
    "tf": Peer("TensorFlow", "tensorflow.load", GRAPH),
    "tf-onednn": Peer("TF oneDNN", "tensorflow.load", GRAPH, {"TF_ENABLE_ONEDNN_OPTS": "1"}),
    "xla-jit": Peer("XLA JIT", "tensorflow.load_jit", GRAPH),
    "tflite": Peer("TFLite", "tensorflow.load_lite", TFLITE),
    "tfcompile": Peer("tfcompile", "tfcompile.load", TFCOMPILE),
}
PEERS = {
    **TENSORFLOW_PEERS,
    "onnxruntime": Peer("ONNX Runtime", "onnxruntime.load", ONNX),
    "openvino": Peer("OpenVINO", "openvino.load", Conversion("openvino", ("openvino",))),
    # tf2onnx recognises recurrent layers, which OpenVINO's reader for TensorFlow leaves as loops.
    "openvino-onnx": Peer("OpenVINO (ONNX)", "openvino.load_onnx", ONNX),
    "litert": Peer("LiteRT", "litert.load", TFLITE),
    "iree": Peer("IREE", "iree.load", Conversion("iree", ("tensorflow-cpu", "iree-base-compiler"), is_native=True)),
}
# These lose digits, so they race only against xlac's narrow numbers.
INT8_PEERS = {
    "onnxruntime": Peer(
        "ONNX Runtime", "onnxruntime.load", Conversion("onnx_int8", (*ONNX.packages, "onnxruntime"), is_calibrated=True)
    ),
    "litert": Peer("LiteRT", "litert.load", Conversion("tflite_int8", TFLITE.packages, is_calibrated=True)),
}

# Runners that are xlac itself: another build, an object for the exact sizes, and the same object on one thread.
BASELINE = "baseline"
EXACT = "exact"
ONE_THREAD = "one-thread"
