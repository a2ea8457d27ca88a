"""Runs graphs in TensorFlow, whose Python runs this file. Requests and answers are pickles on the standard streams."""

import os
import pickle
import re
import sys
from typing import Any, BinaryIO

import numpy as np
import tensorflow as tf

# How TensorFlow says that it has no CPU kernel for a type, a layout or a rank.
GAP = re.compile(
    r"No OpKernel was registered|No registered '|not in (the )?list of allowed values|has constraint on attr"
    r"|only support(s|ed for)?( the)? ND?HWC|dilation rates larger than 1|only supports dilated rates of 1"
    r"|lists with uninitialized tensors is not supported|Op type not registered 'ImageProjectiveTransform'"
    # TensorListConcat can say this of a list with set items, if its `element_shape` has unknown sizes.
    r"|concat list with only uninitialized tensors"
)


def needs_gpu(graph: bytes) -> bool:
    """Whether the graph has an op that TensorFlow runs only on a GPU.

    Shape inference can wrongly refuse such a graph first, and the error then does not mention the missing kernel.
    """
    return any(
        node.op.startswith("Cudnn") or (node.op.startswith("Conv3D") and node.attr["data_format"].s == b"NCDHW")
        for node in tf.compat.v1.GraphDef.FromString(graph).node
    )


def run(graph: bytes, feeds: dict[str, Any], fetches: list[str], initializers: list[str]) -> list[Any]:
    config = tf.compat.v1.ConfigProto(intra_op_parallelism_threads=1, inter_op_parallelism_threads=1)
    # The kernels define the ops, so nothing may rewrite the graph.
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
    with tf.Graph().as_default():
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(graph), name="")
        with tf.compat.v1.Session(config=config) as session:
            if initializers:
                session.run(initializers)
            results = map(np.asarray, session.run(fetches, feeds))
    return [array.astype(np.float32) if array.dtype.name == "bfloat16" else array for array in results]


def serve(answers: BinaryIO) -> None:
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        answer: tuple[str, object]
        graph, *request = pickle.load(sys.stdin.buffer)
        try:
            answer = "results", run(graph, *request)
        except (tf.errors.OpError, ValueError, TypeError) as error:
            message = getattr(error, "message", str(error))
            gap = isinstance(error, tf.errors.UnimplementedError) or GAP.search(message) or needs_gpu(graph)
            answer = "gap" if gap else "error", message[:500]
        pickle.dump(answer, answers)
        answers.flush()


def main() -> None:
    # Some valid graphs crash TensorFlow. Forking again is much quicker than importing it again.
    while True:
        if not (child := os.fork()):
            serve(sys.stdout.buffer)
            os._exit(0)
        if not os.WIFSIGNALED(status := os.waitpid(child, 0)[1]):
            return
        pickle.dump(("gap", f"crashed with signal {os.WTERMSIG(status)}"), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
