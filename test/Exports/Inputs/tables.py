"""Keras's lookup layers, the tables of tf.lookup, and feature columns."""

import unittest
from pathlib import Path

import numpy as np
from exporting import Tensors, compare, save, save_tf1, tf, v1

WORDS = ["cat", "dog", "a word of more than sixteen bytes", "é", "bird"]
NUMBERS = [12, -36, 1138, 42]
INPUTS = {
    "ids": np.array([[12, 0, 7], [-36, -36, -1], [1138, 42, 3]]),
    "text": np.array([["cat", "", "fish"], ["é", "bird", "bird"], ["[UNK]", WORDS[2], "zebra"]], object),
}


def i64(values: object) -> tf.Tensor:
    return tf.constant(values, tf.int64)


class Tables(unittest.TestCase):
    def setUp(self) -> None:
        Path("words.txt").write_text("\r\n".join(WORDS))
        Path("numbers.txt").write_text("".join(f"{number}\n" for number in NUMBERS))

    def check(self, folder: str) -> None:
        Path("words.txt").unlink(missing_ok=True)
        compare(folder, INPUTS, INPUTS, ["--feed=ids=0..4x3", "--feed=text=0..4x3", "--bound=32"])

    def test_keras(self) -> None:
        layers = tf.keras.layers
        ids, text = tf.keras.Input([3], dtype="int64", name="ids"), tf.keras.Input([3], dtype="string", name="text")
        outputs = {}
        for x, layer, listed, file, mask in [
            (text, layers.StringLookup, WORDS, "words.txt", ""),
            (ids, layers.IntegerLookup, NUMBERS, "numbers.txt", 0),
        ]:
            outputs |= {
                f"{x.name}_buckets": layer(vocabulary=file, mask_token=mask, num_oov_indices=3)(x),
                f"{x.name}_inverse": layer(vocabulary=listed, mask_token=mask, invert=True)(ids),
                f"{x.name}_count": layer(vocabulary=listed, output_mode="count")(x),
            }
        tf.keras.Model({"ids": ids, "text": text}, outputs).export("keras", verbose=False)
        self.check("keras")

    def test_labels_in_a_variable(self) -> None:
        labels = tf.Variable(WORDS)

        def serve(ids: tf.Tensor, text: tf.Tensor) -> Tensors:
            return {"labels": tf.gather(labels, ids % len(WORDS)), "is_first": text == labels[0]}

        save("labels", serve, INPUTS, [labels])
        self.check("labels")

    def test_saved_again(self) -> None:
        """A model that has been loaded makes its tables in functions."""
        words = tf.lookup.StaticVocabularyTable(
            tf.lookup.TextFileInitializer("words.txt", tf.string, -2, tf.int64, -1), 4
        )
        steps = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(i64([12, 7, 0]), i64([7, 0, 3])), -1)

        def serve(ids: tf.Tensor, text: tf.Tensor) -> Tensors:
            for _ in tf.range(tf.shape(ids)[0]):
                ids = steps.lookup(ids) if tf.reduce_sum(ids) > 0 else ids + steps.size()
            return {"ids": ids, "words": words.lookup(text)}

        save("first", serve, INPUTS, [words, steps])
        loaded = tf.saved_model.load("first")
        save("second", lambda ids, text: loaded.serve(ids, text), INPUTS, loaded)
        self.check("second")

    def test_checkpoint(self) -> None:
        mutable, dense = tf.lookup.experimental.MutableHashTable, tf.lookup.experimental.DenseHashTable
        names, vectors = mutable(tf.int64, tf.string, "none"), mutable(tf.string, tf.float32, [1.0, 2.0])
        flags = dense(tf.string, tf.bool, False, "<empty>", "<deleted>", initial_num_buckets=8)
        rows = dense(tf.int64, tf.int64, -1, [-5, 0, 0], [-6, 0, 0], initial_num_buckets=8)
        names.insert(i64([12, 42]), ["twelve", ""])
        vectors.insert(["cat", "é"], [[3.0, 4.0], [5.0, 6.0]])
        flags.insert(["cat", "", "bird"], [True, True, True])
        flags.remove(tf.constant(["bird"]))
        rows.insert(INPUTS["ids"][1:], i64([2**40, 5]))

        def serve(ids: tf.Tensor, text: tf.Tensor) -> Tensors:
            return {
                "buckets": rows.export()[0],
                "flags": flags.lookup(tf.reshape(text, [-1])),
                "names": names.lookup(ids, text),
                "rows": rows.lookup(ids),
                "sizes": tf.stack([table.size() for table in (names, vectors, flags, rows)]),
                "vectors": vectors.lookup(text),
            }

        save("mutable", serve, INPUTS, [names, vectors, flags, rows])
        self.check("mutable")

    def test_large_tables(self) -> None:
        """Their hashes are searched for once, and serve every variant of the code."""
        keys = [np.arange(-5000, 5000) * step for step in (1, 2, 3)]
        tables = [tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(k, k * k), -1) for k in keys]
        inputs = {"x": np.arange(-15001, 15001)}
        save("large", lambda x: {"y": tf.stack([table.lookup(x) for table in tables], 1)}, inputs, tables)
        compare("large", inputs, inputs, ["--feed=x=1..40000"])

    def test_feature_columns(self) -> None:
        def serve(**features: tf.Tensor) -> Tensors:
            make = tf.feature_column
            words = make.categorical_column_with_vocabulary_file("text", "words.txt", num_oov_buckets=2)
            numbers = make.categorical_column_with_vocabulary_list("ids", NUMBERS)
            deep = [make.embedding_column(words, 3), make.indicator_column(numbers)]
            return {
                "y": v1.feature_column.input_layer(features, deep) + v1.feature_column.linear_model(features, [words])
            }

        save_tf1("columns", serve, INPUTS)
        self.check("columns")


if __name__ == "__main__":
    unittest.main()
