"""The names of the generated models. The other modules here define them, and need TensorFlow."""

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
}
