"""Classifies a JPEG file with what `xlac --partition -o model.o` has written to the current folder."""

import sys
from pathlib import Path

import tensorflow as tf


def main() -> None:
    tf.load_op_library("./model.tf.so")
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(Path("model.tf.pb").read_bytes()), name="")
        session.run("xlac/init")
        (probabilities,) = session.run("probabilities:0", {"jpeg:0": Path(sys.argv[1]).read_bytes()})
    print(f"This is a {probabilities.argmax()}, with probability {probabilities.max():.2f}.")


if __name__ == "__main__":
    main()
