"""Decompositions of matrices, and updates of rows. compare_sizes.py says how a case is written."""

from compare_sizes import case, main, tf

raw = tf.raw_ops


@case("f64[b,m,n]", b="1..2", m="0..6", n="0..5")
def reflections(x):
    return tf.linalg.qr(x), tf.linalg.qr(x, full_matrices=True)


@case("f64[b,m,n]", b="1..2", m="0..5", n="0..6")
def singular_vectors(x):
    values, left, right = tf.linalg.svd(x, full_matrices=True)
    squares = [tf.matmul(vectors, vectors, adjoint_a=True) for vectors in (left, right)]
    left, right = (vectors[..., : tf.shape(values)[-1]] for vectors in (left, right))
    return values, squares, tf.matmul(left * values[:, None], right, adjoint_b=True)


@case("c64[b,n,n]", b="0..2", n="0..6")
def square_factors(x):
    values, vectors = tf.linalg.eigh(x)
    return values, tf.matmul(vectors * values[:, None], vectors, adjoint_b=True), tf.linalg.lu(x, tf.int64)


@case("f64[2,m,n]", "f64[2,m,2]", m="1..5", n="1..4")
def least_squares(x, y):
    return [raw.MatrixSolveLs(matrix=x, rhs=y, l2_regularizer=0, fast=fast) for fast in (False, True)]


@case("f32[m,2,n]", m="1..4", n="1..3")
def spectral_norm(x):
    """It computes a permutation in a loop, with a Squeeze of what Where finds."""
    return tf.norm(x, 2, axis=(0, -1))


@case("f32[n,2]", "i32[m] in -9..9", "f32[m,2]", n="0..4", m="0..5")
def updates_of_rows(x, indices, rows):
    kinds = (raw.InplaceAdd, raw.InplaceSub, raw.InplaceUpdate)
    empty = raw.Empty(shape=tf.shape(x), dtype=tf.int32, init=True)
    return [kind(x=raw.DeepCopy(x=x), i=indices, v=rows) for kind in kinds], empty, raw.ToBool(input=x)


@case("f32[2,n]", "i32[] in -1..5", n="0..6", options="--bound 5", runs=5)
def order_statistics(x, k):
    elements = [raw.NthElement(input=x, n=k, reverse=reverse) for reverse in (False, True)]
    return elements, raw.HistogramFixedWidth(values=x, value_range=[-1.0, 1.5], nbins=k)


main()
