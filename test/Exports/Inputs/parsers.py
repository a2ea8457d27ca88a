"""Signatures that take serialized examples, images and sound."""

import re
import shlex
import subprocess
import unittest
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

import numpy as np
from exporting import Tensors, compare, save, save_tf1, tf, v1

io = tf.io
PARTS = {"indices": "indices", "values": "values", "dense shape": "dense_shape", "row splits": "row_splits"}
PARTS |= {"outer splits": "row_splits", "inner splits": "values.row_splits"}
PIXELS = np.random.RandomState(0).randint(0, 256, (2, 9, 13, 3), np.uint8)


def feature(*values: Any) -> tf.train.Feature:
    if values and isinstance(values[0], bytes):
        return tf.train.Feature(bytes_list={"value": values})
    return tf.train.Feature(float_list={"value": values})


def example(**features: tf.train.Feature) -> bytes:
    return bytes(tf.train.Example(features={"feature": features}).SerializeToString())


def sums(x: Any) -> tf.Tensor:
    """One number for each row of any kind of tensor."""
    x = tf.sparse.to_dense(x) if isinstance(x, tf.SparseTensor) else x
    x = x.to_tensor() if isinstance(x, tf.RaggedTensor) else x
    return tf.reduce_sum(tf.cast(x, tf.float32), list(range(1, x.shape.rank)))


def shrink(image: tf.Tensor) -> tf.Tensor:
    return tf.image.resize(image, [4, 4])


class Parsers(unittest.TestCase):
    def advise(self, folder: str, data: Any) -> tuple[list[str], list[str]]:
        """The options that the error gives, and what it says that each feed is."""
        command = ["xlac", folder, "-o", "model.o", *["--feed", "data=1..4"] * np.ndim(data)]
        error = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        options, legend = re.search("after it, use (.*)", error), re.search("those feeds are (.*)", error)
        assert options, error
        return shlex.split(options[1]), legend[1].split(", ") if legend else []

    def check(self, folder: str, data: Any, values: Sequence[Any]) -> None:
        options, _ = self.advise(folder, data)
        names = [word.split("=")[0] for flag, word in pairwise(options) if flag == "--feed"]
        compare(folder, {"data": data}, dict(zip(names, values, strict=True)), options)

    def check_features(self, folder: str, data: Any, features: Tensors, lengths: Tensors | None = None) -> None:
        values = []
        for meaning in self.advise(folder, data)[1]:
            found = re.fullmatch("(?:the (.*) of )?'(.*)'", meaning)
            assert found, meaning
            part, key = found.groups()
            value = lengths[key] if lengths and part == "lengths" else features[key]
            value = attrgetter(PARTS[part])(value) if part in PARTS else value
            values.append(value.flat_values if isinstance(value, tf.RaggedTensor) else value)
        self.check(folder, data, values)

    def test_estimator(self) -> None:
        make = tf.feature_column
        age, job = make.numeric_column("age"), make.categorical_column_with_vocabulary_list("job", ["a", "b"])
        tags = make.categorical_column_with_hash_bucket("1st-tags", 20)
        deep = [age, make.indicator_column(job), make.embedding_column(tags, 3)]
        wide = [make.bucketized_column(age, [18.0, 30.0]), tags]
        spec = make.make_parse_example_spec(deep + wide)

        def serve(data: tf.Tensor) -> Tensors:
            features = io.parse_example(data, spec)
            return {"y": v1.feature_column.input_layer(features, deep) + v1.feature_column.linear_model(features, wide)}

        data = [
            example(age=feature(20), job=feature(b"b"), **{"1st-tags": feature(b"x", b"y", b"z")}),
            example(age=feature(40), job=feature(b"other")),
        ]
        save_tf1("estimator", serve, {"data": data})
        self.check_features("estimator", data, io.parse_example(data, spec))

    def test_sequences(self) -> None:
        context = {"fixed": io.FixedLenFeature([2], tf.float32), "ragged": io.RaggedFeature(tf.float32)}
        lists = {"steps": io.FixedLenSequenceFeature([], tf.float32), "sparse": io.VarLenFeature(tf.float32)}
        lists["nested"] = io.RaggedFeature(tf.float32)

        def serve(data: tf.Tensor) -> Tensors:
            first, second, lengths = io.parse_sequence_example(data, context, lists)
            return {key: sums(x) for key, x in (first | second | {"lengths": lengths["steps"]}).items()}

        def sequence(count: int) -> bytes:
            message = tf.train.SequenceExample.FromString(
                example(fixed=feature(1, count), ragged=feature(*range(count)))
            )
            for key in lists:
                steps = [feature(*[step + 1] * (1 if key == "steps" else step)) for step in range(count)]
                message.feature_lists.feature_list[key].feature.extend(steps)
            return bytes(message.SerializeToString())

        data = [sequence(3), sequence(1)]
        save("sequences", serve, {"data": data})
        first, second, lengths = io.parse_sequence_example(data, context, lists)
        self.check_features("sequences", data, first | second, lengths)

    def test_single_example(self) -> None:
        spec = {"fixed": io.FixedLenFeature([2], tf.float32), "sparse": io.VarLenFeature(tf.float32)}
        data = example(fixed=feature(1, 2), sparse=feature(3, 4, 5))
        save(
            "single", lambda data: {k: sums(x) for k, x in io.parse_single_example(data, spec).items()}, {"data": data}
        )
        self.check_features("single", data, io.parse_single_example(data, spec))

    def test_image_in_function(self) -> None:
        data = io.encode_png(PIXELS[0]).numpy()
        save("image", lambda data: {"y": shrink(tf.function(io.decode_png)(data))}, {"data": data})
        self.check("image", data, [PIXELS[0]])

    def test_images_in_loop(self) -> None:
        def serve(data: tf.Tensor) -> Tensors:
            return {"y": sums(tf.map_fn(lambda x: shrink(io.decode_png(x, 3)), data, fn_output_signature=tf.float32))}

        data = [io.encode_png(image).numpy() for image in PIXELS]
        for folder, write in [("loop", save), ("tf1_loop", save_tf1)]:
            write(folder, serve, {"data": data})
            self.check(folder, data, [shrink(PIXELS)])

    def test_sound(self) -> None:
        def serve(data: tf.Tensor) -> Tensors:
            audio, rate = tf.audio.decode_wav(data, 1)
            return {"y": audio / tf.cast(rate, tf.float32)}

        data = tf.audio.encode_wav(np.float32(PIXELS.reshape(-1, 1) / 256), 8).numpy()
        save("sound", serve, {"data": data})
        self.check("sound", data, tf.audio.decode_wav(data))


if __name__ == "__main__":
    unittest.main()
