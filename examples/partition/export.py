"""Writes jpeg_digits.pb, the digits classifier behind a JPEG decoder, and seven.jpg to try it on."""

from pathlib import Path

import tensorflow as tf

DIGITS = Path(__file__).resolve().parent.parent / "digits" / "model.pb"
SIDE = 8
WHITE_TO_BLACK = 16  # The classifier's pixels run from 0 to this.

SEVEN = [
    [0, 0, 2, 13, 16, 14, 1, 0],
    [0, 0, 11, 12, 7, 16, 3, 0],
    [0, 0, 9, 3, 2, 16, 3, 0],
    [0, 0, 0, 0, 9, 11, 0, 0],
    [0, 0, 2, 11, 15, 13, 3, 0],
    [0, 0, 4, 15, 16, 13, 3, 0],
    [0, 0, 0, 14, 8, 0, 0, 0],
    [0, 0, 5, 15, 4, 0, 0, 0],
]


def write_model() -> None:
    with tf.Graph().as_default() as graph:
        jpeg = tf.compat.v1.placeholder(tf.string, [], name="jpeg")
        gray = tf.io.decode_jpeg(jpeg, channels=1)
        small = tf.compat.v1.image.resize_area(tf.expand_dims(gray, 0), [SIDE, SIDE], name="small")
        image = (255 - small) * (WHITE_TO_BLACK / 255)
        classifier = tf.compat.v1.GraphDef.FromString(DIGITS.read_bytes())
        tf.import_graph_def(classifier, {"image": image}, name="")
    Path("jpeg_digits.pb").write_bytes(graph.as_graph_def().SerializeToString())


def write_image() -> None:
    gray = 255 - tf.constant(SEVEN, tf.float32)[..., None] * (255 / WHITE_TO_BLACK)
    large = tf.image.resize(gray, [96, 80], method="nearest")
    tf.io.write_file("seven.jpg", tf.io.encode_jpeg(tf.saturate_cast(large, tf.uint8)))


if __name__ == "__main__":
    write_model()
    write_image()
