"""Partitions models with xlac, runs what it writes in TensorFlow, and compares that with the original."""

import random
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tensorflow as tf
from google.protobuf import text_format

v1 = tf.compat.v1
HEAVY = {"BatchMatMulV2", "Conv2D", "MatMul"}
rng = np.random.default_rng(0)


def floats(*shape):
    return rng.uniform(-1, 1, shape).astype(np.float32)


def dense(x, width):
    return tf.tanh(tf.matmul(x, floats(x.shape[-1], width)) + floats(width))


def jpeg(height, width):
    return tf.io.encode_jpeg(rng.integers(0, 256, (height, width, 3), np.uint8)).numpy()


def open_session(graph_def):
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(graph_def, name="")
    return v1.Session(graph=graph)


class Partitioned:
    def __init__(self, name, model, *options):
        subprocess.run(["xlac", model, "--partition", "-o", f"{name}.o", *options], check=True)
        tf.load_op_library(f"./{name}.tf.so")
        self.graph = v1.GraphDef.FromString(Path(f"{name}.tf.pb").read_bytes())
        self.ops = {node.op for node in self.graph.node}
        self.parts = sum(node.op.startswith("XlacLaunch") for node in self.graph.node)
        self.run = open_session(self.graph).run
        self.run("xlac/init")


def uncompilable(x):
    """Whole numbers, by way of ops that only TensorFlow has."""
    return tf.strings.to_number(tf.io.decode_base64(tf.io.encode_base64(tf.strings.as_string(x))))


class Test(unittest.TestCase):
    def assert_close(self, actual, expected):
        for left, right in zip(actual, expected, strict=True):
            self.assertEqual((left.dtype, left.shape), (right.dtype, right.shape))
            np.testing.assert_allclose(left, right, rtol=1e-4, atol=1e-4)

    def check(self, graph, fetches, runs, *options, shapes=False, text=False, init=(), name=None):
        """Gives the partitioned model, once it has matched `graph` on each feed dictionary of `runs`."""
        name = name or self._testMethodName
        graph_def = graph.as_graph_def(add_shapes=shapes)
        data = text_format.MessageToString(graph_def).encode() if text else graph_def.SerializeToString()
        Path(f"{name}.pb").write_bytes(data)
        fetches = [fetch.name for fetch in fetches]
        model = Partitioned(name, f"{name}.pb", *(f"--fetch={fetch}" for fetch in fetches), *options)
        with v1.Session(graph=graph) as session:
            session.run(init)
            for feeds in runs:
                self.assert_close(model.run(fetches, feeds), session.run(fetches, feeds))
        return model

    def test_image_classifier(self):
        runs = [{"file:0": jpeg(*size)} for size in [(20, 31), (9, 9)]]
        with tf.Graph().as_default() as graph:
            image = tf.io.decode_jpeg(v1.placeholder(tf.string, [], "file"), channels=3)
            batch = tf.expand_dims(tf.cast(image, tf.float32) / 255, 0)
            x = tf.nn.relu(tf.nn.conv2d(v1.image.resize_bilinear(batch, [12, 12]), floats(3, 3, 3, 8), 2, "SAME"))
            # Larger logits give denormal probabilities, which xlac flushes, and so ties.
            y = tf.nn.softmax(dense(tf.reshape(x, [1, -1]), 10) / 20)
            best = tf.math.top_k(y, 3)
        model = self.check(graph, [y, best.indices], runs)
        self.assertEqual((model.parts, model.ops & HEAVY), (1, set()))

    def test_text_model(self):
        with tf.Graph().as_default() as graph:
            words = tf.strings.split(tf.strings.lower(v1.placeholder(tf.string, [2], "text")))
            padded = words.to_tensor("", shape=[2, 5])
            table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "cat"], [1, 2]), 0)
            known = tf.gather(floats(3, 8), table.lookup(padded))
            hashed = tf.gather(floats(50, 8), tf.strings.to_hash_bucket_fast(padded, 50))
            y = dense(tf.reduce_mean(known + hashed, 1), 4)
            init = v1.tables_initializer()
        runs = [{"text:0": ["A cat sat", "on one Cat more than twice"]}, {"text:0": ["", "a"]}]
        model = self.check(graph, [y], runs, init=[init])
        self.assertFalse(model.ops & HEAVY)

    def test_branch(self):
        with tf.Graph().as_default() as graph:
            hidden = dense(v1.placeholder(tf.float32, [4, 6], "x"), 32)
            rounded = uncompilable(tf.sign(hidden))
            y = dense(tf.reshape(rounded, tf.shape(hidden)) + dense(hidden, 32), 3)
        runs = [{"x:0": floats(4, 6)} for _ in range(16)]
        model = self.check(graph, [y], runs[:2], text=True)
        self.assertEqual((model.parts, model.ops & HEAVY), (2, set()))

        expected = [model.run(y.name, feeds) for feeds in runs]
        with ThreadPoolExecutor(8) as pool:
            np.testing.assert_array_equal(
                list(pool.map(lambda feeds: model.run(y.name, feeds), runs * 20)), expected * 20
            )

    def test_shape_is_checked(self):
        with tf.Graph().as_default() as graph:
            x = v1.placeholder(tf.float32, [5], "x")
            values = tf.unique(x, name="unique").y
            y = tf.gather(tf.exp(values), v1.placeholder(tf.int32, [], "i"))
        self.assertEqual(self.check(graph, [y], [{"x:0": floats(5), "i:0": 4}], name="bounded").parts, 1)
        model = self.check(graph, [y], [{"x:0": [1, 2, 1, 3, 3], "i:0": 2}], "--shape=unique=3")
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, r"'unique:0' is f32\[2\], but .* for f32\[3\]"):
            model.run(y.name, {"x:0": [1, 1, 1, 1, 2], "i:0": 0})
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, "node 'GatherV2'"):
            model.run(y.name, {"x:0": [1, 2, 1, 3, 3], "i:0": 3})

        launch = next(node for node in model.graph.node if node.op.startswith("XlacLaunch"))
        launch.input[0], launch.attr["Tin"].list.type[0] = "unique:1", tf.int32.as_datatype_enum
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, r"is i32\[5\]"):
            open_session(model.graph).run(y.name, {"x:0": floats(5), "i:0": 0})

    def test_ranges_of_feeds(self):
        with tf.Graph().as_default() as graph:
            x, z = v1.placeholder(tf.float32, [None, None, 4], "x"), v1.placeholder(tf.float32, [None, 1, 1], "z")
            hidden = dense(x, 6)
            flat = tf.reshape(hidden, [-1, 6])
            rounded = uncompilable(tf.sign(flat))
            y = tf.reduce_sum(dense(tf.reshape(rounded, tf.shape(hidden)) + hidden, 3) * z, 1)
        runs = [{"x:0": floats(n, length, 4), "z:0": floats(n, 1, 1)} for n, length in [(2, 5), (3, 7), (1, 0), (1, 1)]]
        model = self.check(graph, [y, flat], runs, "--size=n=1..3", "--feed=x=n,0..7,4", "--feed=z=n,1,1")
        self.assertEqual((model.parts, model.ops & HEAVY), (2, set()))
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, r"'x:0' is f32\[2,8,4\], .* f32\[1..3,0..7,4\]"):
            model.run(y.name, {"x:0": floats(2, 8, 4), "z:0": floats(2, 1, 1)})
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, "axis 0 of 'z:0' has the size 3, .* which is 2"):
            model.run(y.name, {"x:0": floats(2, 5, 4), "z:0": floats(3, 1, 1)})

    def test_range_of_a_shape(self):
        with tf.Graph().as_default() as graph:
            words = tf.strings.split([v1.placeholder(tf.string, [], "text")]).values
            vectors = dense(tf.gather(floats(50, 8), tf.strings.to_hash_bucket_fast(words, 50, "ids")), 4)
        runs = [{"text:0": text} for text in ["a cat sat", "", "one two three four five"]]
        model = self.check(graph, [vectors, graph.get_tensor_by_name("ids:0")], runs, "--shape=ids=0..5")
        self.assertFalse(model.ops & HEAVY)
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, r"'ids:0' is i64\[6\], .* i64\[0..5\]"):
            model.run(vectors.name, {"text:0": "a b c d e f"})

    def test_sizes_that_depend_on_data(self):
        with tf.Graph().as_default() as graph:
            x, count = v1.placeholder(tf.float32, [9000], "x"), v1.placeholder(tf.int32, [], "count")
            kept = tf.boolean_mask(x, x > 0.99)
            steps = tf.range(count) * 2
            pairs = tf.reduce_max(tf.subtract(kept[:, None], kept[None, :], "differences"), 1)
        runs = [{"x:0": floats(9000), "count:0": 3}, {"x:0": floats(9000) / 2, "count:0": 0}]
        # Nothing bounds the range, and the differences could take 309 MiB.
        model = self.check(graph, [kept, steps, pairs], [*runs, {"x:0": floats(9000), "count:0": 5000}])
        self.assertEqual(model.ops & {"Where", "Range", "Sub"}, {"Range", "Sub"})
        model = self.check(graph, [kept, steps], runs, "--bound=4", name="bound")
        self.assertFalse(model.ops & {"Where", "Range"})
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, "node 'range'"):
            model.run(steps.name, {"x:0": floats(9000), "count:0": 5})

    def test_tf1_control_flow(self):
        v1.disable_control_flow_v2()
        self.addCleanup(v1.enable_control_flow_v2)
        with tf.Graph().as_default() as graph:
            x = v1.placeholder(tf.float32, [2, 3], "x")
            y = tf.cond(v1.placeholder(tf.bool, [], "p"), lambda: dense(x, 4), lambda: -dense(x + 1, 4))
            _, y = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, dense(y, 4)), [0, y])
        runs = [{"x:0": floats(2, 3), "p:0": flag} for flag in (True, False)]
        self.assertFalse(self.check(graph, [y], runs, shapes=True).ops & HEAVY)

    def test_state_stays_in_tensorflow(self):
        with tf.Graph().as_default() as graph:
            total = v1.get_variable("total", initializer=floats(1, 4), use_resource=True)
            steps = v1.get_variable("steps", initializer=1.0, use_resource=False)
            added = total.assign_add(dense(v1.placeholder(tf.float32, [1, 3], "x"), 4))
            y = dense(added * tf.stop_gradient(v1.assign_add(steps, 1.0) + 0), 2)
            init = v1.global_variables_initializer()
        model = self.check(graph, [y], [{"x:0": floats(1, 3)} for _ in range(3)], init=[init])
        self.assertFalse(model.ops & HEAVY)

    def test_quantized_tensors_do_not_cross(self):
        with tf.Graph().as_default() as graph:
            q = tf.quantization.quantize(v1.placeholder(tf.float32, [6], "x"), -1.0, 1.0, tf.quint8)
            with graph._attr_scope({"_XlaCompile": v1.AttrValue(b=False)}):
                moved = tf.reshape(q.output, [2, 3])
            y = dense(tf.quantization.dequantize(moved, q.output_min, q.output_max), 2)
        self.assertFalse(self.check(graph, [y], [{"x:0": floats(6)}]).ops & HEAVY)

    def test_saved_model(self):
        module = tf.Module()
        module.embedding, module.w = tf.Variable(floats(3, 4)), tf.Variable(floats(4, 4))
        module.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [1, 2]), 0)

        @tf.function
        def embed(text):
            ids = module.table.lookup(tf.strings.split([text]).values)
            return tf.reduce_sum(tf.gather(module.embedding, ids), 0, keepdims=True)

        @tf.function(input_signature=[tf.TensorSpec([], tf.string, "text")])
        def serve(text):
            x = embed(text)
            for _ in tf.range(3):
                x = tf.tanh(x @ module.w)
            return {"length": tf.strings.length(text), "scores": x}

        tf.saved_model.save(module, "saved", serve)
        model = Partitioned("saved_model", "saved")
        fetches = ["StatefulPartitionedCall:0", "StatefulPartitionedCall:1"]
        expected = [value.numpy() for value in serve("a b c a").values()]
        self.assert_close(model.run(fetches, {"serving_default_text:0": "a b c a"}), expected)
        self.assertFalse(model.ops & {"MatMul", "While", "StatelessWhile", "StatefulPartitionedCall"})

    def test_saved_tables_and_assets(self):
        Path("words.txt").write_text("a\nb\nc\n")
        module = tf.Module()
        lines = tf.lookup.TextFileInitializer("words.txt", tf.string, -2, tf.int64, -1)
        module.words = tf.lookup.StaticHashTable(lines, -1)
        module.counts = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
        module.counts.insert(["b", "c"], tf.constant([20, 30], tf.int64))
        module.dense = tf.lookup.experimental.DenseHashTable(
            tf.int64, tf.int64, 0, empty_key=-5, deleted_key=-6, initial_num_buckets=8
        )
        module.dense.insert(tf.constant([2], tf.int64), tf.constant([400], tf.int64))

        @tf.function(input_signature=[tf.TensorSpec([3], tf.string, "text")])
        def serve(text):
            ids = module.words.lookup(text)
            return {"y": ids + module.counts.lookup(text) + module.dense.lookup(ids)}

        tf.saved_model.save(module, "tables", serve)
        Path("words.txt").write_text("c\nb\na\n")
        model = Partitioned("tables", "tables", "--cache-dir=cache")
        fetch, feeds = "StatefulPartitionedCall:0", {"serving_default_text:0": ["a", "b", "c"]}
        self.assertEqual(list(model.run(fetch, feeds)), [0, 21, 432])

        # The cache must not give the old path for a model that has moved.
        Path("tables").rename("moved")
        subprocess.run(["xlac", "moved", "--partition", "-o", "tables.o", "--cache-dir=cache"], check=True)
        session = open_session(v1.GraphDef.FromString(Path("tables.tf.pb").read_bytes()))
        session.run("xlac/init")
        self.assertEqual(list(session.run(fetch, feeds)), [0, 21, 432])

    def test_saved_strings(self):
        module = tf.Module()
        module.w, module.names = tf.Variable([1.0, -2.0]), tf.Variable(["cat", "dog"])

        @tf.function(input_signature=[tf.TensorSpec([2], tf.float32, "x")])
        def serve(x):
            scores = x * module.w
            return {"best": tf.gather(module.names, tf.argmax(scores)), "scores": scores}

        tf.saved_model.save(module, "strings", serve)
        feeds = {"serving_default_x:0": [3, -4]}
        self.assertEqual(Partitioned("strings", "strings").run("StatefulPartitionedCall:0", feeds), b"dog")
        model = Partitioned("no_strings", "strings", "--fetch=scores")
        self.assertEqual(list(model.run("StatefulPartitionedCall:1", feeds)), [3, 8])

    def test_first_value_with_tf1_control_flow(self):
        v1.disable_control_flow_v2()
        self.addCleanup(v1.enable_control_flow_v2)
        with tf.Graph().as_default() as graph:
            base = v1.get_variable("base", initializer=floats(3), use_resource=False)
            _, power = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, y * 2), [0, tf.ones(3)])
            scale = v1.get_variable("scale", initializer=base.initialized_value() * power, use_resource=False)
            y = v1.placeholder(tf.float32, [3], "x") * scale
            init = v1.global_variables_initializer()
        self.check(graph, [y], [{"x:0": floats(3)}], "--initialize-variables", init=[init])

    def test_tf1_main_op(self):
        """It fills a table from an asset, adds a saved variable to a restored table, and changes another variable."""
        Path("letters.txt").write_text("a\nb\nc\n")
        with tf.Graph().as_default(), v1.Session() as session:
            text = v1.placeholder(tf.string, [3], "text")
            letters = tf.lookup.StaticHashTable(
                tf.lookup.TextFileInitializer("letters.txt", tf.string, -2, tf.int64, -1), -1
            )
            scores = tf.lookup.experimental.MutableHashTable(tf.string, tf.float32, 0.0, name="scores")
            bonus, gain = (v1.get_variable(name, [], initializer=v1.zeros_initializer()) for name in ("bonus", "gain"))
            y = tf.multiply(tf.cast(letters.lookup(text), tf.float32) + scores.lookup(text), gain, "y")
            session.run([scores.insert(["b"], [20.0]), bonus.assign(30.0), gain.assign(1.0)])
            main_op = tf.group(v1.tables_initializer(), scores.insert(["c"], [bonus]), gain.assign_add(1.0))
            builder = v1.saved_model.Builder("main_op")
            signature = v1.saved_model.predict_signature_def({"text": text}, {"y": y})
            assets = v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS)
            builder.add_meta_graph_and_variables(session, ["serve"], {"f": signature}, assets, main_op=main_op)
            builder.save(as_text=True)
            Path("unsaved.pb").write_bytes(session.graph_def.SerializeToString())
        Path("letters.txt").unlink()
        model = Partitioned("main_op", "main_op")
        self.assertEqual(list(model.run("y:0", {"text:0": ["a", "b", "c"]})), [0, 42, 64])

        command = ["xlac", "unsaved.pb", "--fetch=y", "--const=gain=1", "--partition", "-o", "unsaved.o"]
        refused = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertIn("the table 'scores' is only read and has no saved contents", refused.stderr)

    def test_random_graphs(self):
        def refuse(x):
            with v1.get_default_graph()._attr_scope({"_XlaCompile": v1.AttrValue(b=False)}):
                return tf.sin(x)

        def after(a, b):
            with tf.control_dependencies([b]):
                return tf.identity(a)

        steps = [
            lambda a, b: dense(a, 4),
            lambda a, b: tf.tanh(a + b),
            lambda a, b: a * b,
            lambda a, b: tf.split(tf.concat([a, b], 1), 2, 1)[1],
            lambda a, b: tf.reshape(tf.transpose(a), tf.shape(b)),
            lambda a, b: tf.strings.to_number(tf.strings.as_string(a, precision=8)),
            lambda a, b: tf.reduce_sum(tf.gather_nd(a, tf.where(b < 100))) / 16 + b,
            lambda a, b: refuse(a),
            after,
        ]
        parts = 0
        for seed in range(12):
            choose = random.Random(seed)
            with self.subTest(seed), tf.Graph().as_default() as graph:
                tensors = [v1.placeholder(tf.float32, [4, 4], name) for name in "ab"]
                for _ in range(20):
                    tensors.append(choose.choice(steps)(*choose.choices(tensors[-5:], k=2)))
                fetches = [*tensors[-2:], choose.choice(tensors)]
                options = ["--feed=a", "--feed=b", f"--min-cluster-size={1 + seed % 3}"]
                runs = [{"a:0": floats(4, 4), "b:0": floats(4, 4)}]
                parts += self.check(graph, fetches, runs, *options, shapes=seed % 2 == 0, name=f"random{seed}").parts
        self.assertGreater(parts, 12)


if __name__ == "__main__":
    unittest.main()
