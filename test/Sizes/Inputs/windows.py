"""Convolutions, pooling, their gradients and blocks. compare_sizes.py says how a case is written."""

import numpy as np
from compare_sizes import case, main, tf


def weights(*shape):
    return np.random.RandomState(0).randn(*shape).astype(np.float32)


def with_nans(x):
    return tf.where(x > 2, np.nan, x)


@case("f32[n,h,w,2]", n="1..2", h="1..9", w="1..6")
def same_convolutions(x):
    moves = ((3, 1), (3, 2), (2, 2), (1, 2), (7, 3), (2, 4))
    plain = [tf.nn.conv2d(x, weights(taps, taps, 2, 3), stride, "SAME") for taps, stride in moves]
    return plain, tf.nn.depthwise_conv2d(with_nans(x), weights(3, 3, 2, 2), [1, 2, 2, 1], "SAME")


@case("f32[1,h,w,1]", h="0..7", w="1..5")
def valid_windows(x):
    return tf.nn.max_pool2d(x, [5, 3], [2, 1], "VALID"), tf.nn.avg_pool2d(x, 2, 2, "VALID")


@case("f32[n,h,w,2]", n="0..2", h="1..9", w="1..6")
def pools(x):
    moves = ((3, 1), (3, 2), (2, 2), (6, 3))
    return [pool(x - 3, *move, "SAME") for pool in (tf.nn.max_pool2d, tf.nn.avg_pool2d) for move in moves]


@case("f32[1,n,n,c]", n="1..3", c="1..9")
def any_number_of_groups(x):
    return tf.nn.conv2d(x, weights(2, 2, 2, 6), 1, "SAME")


@case("f32[1,n,5,c]", "f32[k,2,c,f]", n="3..6", k="1..4", c="1..3", f="1..3")
def filter_of_any_size(x, kernel):
    x = with_nans(x)
    return tf.nn.conv2d(x, kernel, 2, "SAME"), tf.nn.depthwise_conv2d(x, kernel, [1] * 4, "SAME")


@case("f32[n,h,w,2]", n="1..2", h="1..6", w="1..4")
def transposed_convolutions(x):
    n, h, w, _ = tf.unstack(tf.shape(x))
    return [
        tf.nn.conv2d_transpose(x, weights(3, 3, 1, 2), [n, 2 * h, 2 * w, 1], 2),
        tf.nn.conv2d_transpose(x, weights(5, 2, 3, 2), [n, 3 * h - h % 3, 3 * w - 1, 3], 3),
        tf.nn.conv2d_transpose(x, weights(3, 3, 1, 2), [n, 2 * h + 1, 2 * w + 2, 1], 2, "VALID"),
    ]


def differentiate(y, *inputs):
    return tf.gradients(y, list(inputs), y)


@case("f32[n,h,w,2]", "f32[3,k,2,2]", n="1..2", h="1..7", w="1..5", k="1..3")
def convolution_gradients(x, kernel):
    depthwise = tf.nn.depthwise_conv2d(x, kernel, [1, 2, 2, 1], "SAME")
    return differentiate(tf.nn.conv2d(x, kernel, 2, "SAME"), x, kernel), differentiate(depthwise, x, kernel)


@case("f32[1,h,3,2]", h="0..3")
def filter_gradients_of_padding_alone(x):
    options = {"strides": [1] * 4, "padding": "EXPLICIT", "explicit_paddings": [0, 0, 1, 1, 1, 1, 0, 0]}
    options |= {"input": x + 1, "filter_sizes": [2, 2, 2, 1]}
    ones = tf.ones([1, tf.shape(x)[1] + 1, 4, 2])
    return [
        tf.raw_ops.Conv2DBackpropFilter(out_backprop=ones[..., :1], **options),
        tf.raw_ops.DepthwiseConv2dNativeBackpropFilter(out_backprop=ones, **options),
    ]


@case("f32[n,h,w,2]", n="1..2", h="1..8", w="1..5")
def pooling_gradients(x):
    return [differentiate(pool(x, 3, 2, "SAME"), x) for pool in (tf.nn.max_pool2d, tf.nn.avg_pool2d)]


@case("f32[n,h,w,c]", n="1..2", h="1..8", w="1..5", c="1..2")
def patches(x):
    heights = tf.ones([3, 2, tf.shape(x)[3]])
    return [
        tf.image.extract_patches(x, [1, 3, 2, 1], [1, 2, 3, 1], [1, 1, 2, 1], "SAME"),
        tf.nn.dilation2d(x, heights, [1, 2, 1, 1], "SAME", "NHWC", [1, 2, 1, 1]),
        tf.nn.max_pool_with_argmax(x, 3, 2, "SAME"),
    ]


@case("f32[n,h,w,2]", n="1..2", h="1..8", w="1..5")
def dilation_by_blocks(x):
    return x + tf.nn.atrous_conv2d(x, weights(3, 3, 2, 2), 3, "SAME")


@case("f32[1,h,w,c]", h="0..4", w="2..4", c="3..8")
def depth_and_space(x):
    return tf.nn.space_to_depth(x[..., :3], 2), tf.nn.depth_to_space(x, 2)


@case("f32[1,n,1,1]", n="0..1")
def product_of_no_patches(x):
    patches = tf.image.extract_patches(x, [1, 3, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], "SAME")
    return tf.matmul(tf.reshape(patches, [-1, 3]), tf.reshape(x, [-1, 1]), transpose_a=True)


main()
