"""Matrix products, at sizes that leave a remainder in every register tile."""

import tensorflow as tf

from ..builder import Builder, Outputs


def transposed(b: Builder) -> Outputs:
    x, y = b.input(13, 7), b.input(7, 19)
    x_transposed, y_transposed = b.input(7, 13), b.input(19, 7)
    return [
        tf.matmul(x, y),
        tf.matmul(x_transposed, y, transpose_a=True),
        tf.matmul(x, y_transposed, transpose_b=True),
        tf.matmul(x_transposed, b.weights(19, 7), transpose_a=True, transpose_b=True),
    ]


def thin(b: Builder) -> Outputs:
    sizes = [(1, 31, 67), (37, 29, 1), (11, 1, 17), (1, 1, 1)]
    return [b.dense(b.input(rows, depth), columns) for rows, depth, columns in sizes]


def batched(b: Builder) -> Outputs:
    x = b.input(2, 3, 5, 7)
    return [
        tf.matmul(x, b.input(2, 3, 7, 11)),
        tf.matmul(x, b.input(3, 9, 7), transpose_b=True),
        tf.matmul(x, b.weights(7, 17)),
        tf.matmul(b.input(2, 1, 5, 3), x, transpose_a=True),
    ]


def perceptron(b: Builder) -> Outputs:
    """The hidden layer is both an output and an operand."""
    hidden = tf.nn.relu(b.dense(b.input(7, 23), 53))
    return [tf.nn.softmax(b.dense(hidden, 10)), hidden]


def einsum(b: Builder) -> Outputs:
    equations: dict[str, list[tuple[int, ...]]] = {
        "bqhd,bkhd->bhqk": [(2, 5, 3, 7), (2, 4, 3, 7)],
        "...ij,...jk->...ki": [(2, 1, 3, 5), (4, 5, 2)],
        "i...,...->...": [(2, 1), (2, 3)],
        "ijiki->kij": [(3, 2, 3, 4, 3)],
        "ii->": [(5, 5)],
        "ij->iji": [(3, 2)],
        "iij,jkl->ki": [(3, 3, 5), (5, 2, 4)],
        "ij,ji->i": [(3, 19), (19, 3)],
        "i,j->ji": [(3,), (5,)],
        "ij,jk->ik": [(2, 0), (0, 3)],
    }
    return [tf.raw_ops.Einsum(inputs=[b.input(*s) for s in shapes], equation=e) for e, shapes in equations.items()]


def fused(b: Builder) -> Outputs:
    x, weights, bias = 4 * b.input(5, 7), tf.constant(b.weights(11, 7)), b.input(11)
    return [
        b.internal_op("_FusedMatMul", [x, weights, bias], num_args=1, transpose_b=True, fused_ops=["BiasAdd", name])
        for name in ("Relu", "Relu6", "Elu", "LeakyRelu", "Tanh", "Sigmoid")
    ]


def fragments(b: Builder) -> Outputs:
    """Small integers lose nothing on tensor cores, so only a wrong layout of a fragment could change a result."""
    b.tolerance, b.precisions = 0, ["tf32", "f16", "bf16"]
    x, y, image, weights = (
        b.integers(-8, 9, *shape, dtype="float32") for shape in [(37, 136), (136, 40), (1, 7, 7, 16), (3, 3, 16, 24)]
    )
    return [tf.matmul(x, y), tf.matmul(y, x, True, True), tf.nn.conv2d(image, weights, 1, "SAME")]
