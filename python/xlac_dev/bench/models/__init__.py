"""The names of the generated models. The other modules here define them, and need TensorFlow or JAX."""

from ...zoo.models import BENCHMARKS

# Each name is a function in the module that is named after its set.
SETS = {
    "zoo": tuple(BENCHMARKS),
    "others": (
        *("odd_convnet", "unet", "resnext_blocks", "gru_batch4", "transformer_batch3", "tanh_mlp_f64"),
        *("mobilenet_v2_batch4", "mobilenet_v3_small", "efficientnet_b0", "vgg16_features"),
        *("densenet121", "inception_v3", "xception", "convnext_tiny"),
    ),
    "batched": ("narrow_mlp", "wide_mlp", "small_convnet", "short_lstm"),
    # Each of these is a function's name, and the sizes of its inputs.
    "sized": (
        *(f"fcn-{sizes}" for sizes in ("32x32", "57x91", "40x500", "224x224", "301x203", "512x512")),
        *(f"bilstm-{sizes}" for sizes in ("1x1", "1x5", "5x3", "1x37", "3x70", "1x256", "8x256")),
        *(f"graph_network-{sizes}" for sizes in ("1x0", "5x8", "23x50", "300x1501", "2000x10000")),
    ),
}

# The models of `bench jax`. Each name is a function in keras_models.py or in jax_programs.py.
KERAS_MODELS = ("resnet50", "mobilenet_v2", "lstm", "transformer")
WITH_INPUTS_ONLY = ("training_step", "sampling", "k_means")
JAX_PROGRAMS = ("gru", "gpt", "nchw_convnet", "graph_network", *WITH_INPUTS_ONLY)
# What the folder of a Keras model holds: the model itself, and the SavedModel from each back end.
KERAS_FILE = "model.keras"
FROM_TENSORFLOW, FROM_JAX = "from_tensorflow", "from_jax"
