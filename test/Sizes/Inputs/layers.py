"""Ops that stand for a whole layer. compare_sizes.py says how a case is written."""

from compare_sizes import case, main, tf


@case("f32[1,h,w,2]", "i32[2] in 0..9", h="1..14", w="1..5", options="--bound 9")
def resize_with_antialiasing(x, size):
    return tf.image.resize(x, size, "bicubic", antialias=True)


@case("f32[n,h,4,2]", "f32[m,8] in -0.1..0.1", n="1..3", m="1..3", h="1..5")
def warp(x, change):
    transforms = change + tf.constant([1, 0.5, -2, -0.5, 1, 1, 0.2, 0.2])
    return tf.raw_ops.ImageProjectiveTransformV2(
        images=x, transforms=transforms, output_shape=tf.shape(x)[1:3], interpolation="BILINEAR", fill_mode="REFLECT"
    )


@case("f32[b,n,1,4]", "f32[b,n,3] in 0..1", "i32[] in 0..3", b="1..2", n="0..12")
def suppression_in_classes(boxes, scores, quota):
    return list(tf.image.combined_non_max_suppression(boxes, scores, quota, 5, 0.2, 0.3))


@case("f32[t,b,3]", "f32[5,8]", t="1..4", b="1..3")
def block_lstm(x, w):
    state, peephole, steps = x[0, :, :2], w[0, :2], tf.shape(x, tf.int64)[0]
    return tf.raw_ops.BlockLSTM(
        seq_len_max=steps, x=x, cs_prev=state, h_prev=state, w=w, wci=peephole, wcf=peephole, wco=peephole, b=w[1]
    ).h


main()
