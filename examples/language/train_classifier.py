"""Trains a classifier of languages on sentences.txt, and writes it as the SavedModel `exported`, beside this file.

Needs tensorflow.
"""

from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

FOLDER = Path(__file__).parent


def lower(texts: tf.Tensor) -> tf.Tensor:
    return tf.strings.regex_replace(tf.strings.lower(texts, "utf-8"), r"[\s[:punct:]]+", "_")


def main() -> None:
    keras.utils.set_random_seed(0)
    lines = (FOLDER / "sentences.txt").read_text(encoding="utf-8").splitlines()
    labels, sentences = zip(*(line.split("\t") for line in lines), strict=True)
    languages, classes = np.unique(labels, return_inverse=True)

    # Counts each run of one to three letters.
    count = keras.layers.TextVectorization(standardize=lower, split="character", ngrams=3, output_mode="count")
    count.adapt(list(sentences))
    classifier = keras.Sequential([keras.layers.Dense(len(languages), "softmax", kernel_initializer="zeros")])
    classifier.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
    classifier.fit(count(tf.constant(sentences)), classes, epochs=30, verbose=0)

    def classify(text: tf.Tensor) -> dict[str, tf.Tensor]:
        probabilities = classifier(tf.cast(count(text), tf.float32))
        language = tf.gather(languages.tolist(), tf.argmax(probabilities, 1))
        return {"language": language, "probability": tf.reduce_max(probabilities, 1)}

    archive = keras.export.ExportArchive()
    archive.track(count)
    archive.track(classifier)
    archive.add_endpoint("serving_default", classify, [tf.TensorSpec([None], tf.string, "text")])
    archive.write_out(str(FOLDER / "exported"), verbose=False)


if __name__ == "__main__":
    main()
