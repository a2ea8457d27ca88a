"""Writes each family of cases.py as a model, and as a test that lists what TensorFlow does with each value."""

import argparse
import multiprocessing
import os
import sys
from pathlib import Path

os.environ.update(TF_ENABLE_ONEDNN_OPTS="0", TF_CPP_MIN_LOG_LEVEL="3")

import cases
import numpy as np
import tensorflow as tf

from xlac_dev.end_to_end import record

HERE = Path(__file__).resolve().parent
HEADER = """\
Recorded from TensorFlow by Inputs/record_trials.py. Inputs/run_trials.py explains the table.

REQUIRES: numpy
RUN: %numpy-python %S/Inputs/run_trials.py %s %t --cc %cc
"""


def spell_number(x):
    return str(int(x) if x % 1 == 0 and abs(float(x)) <= 2**64 else x)


def join(words):
    """Leaves out what only repeats the start of a long list."""
    if len(words) > 20:
        words = words[: next(n for n in range(1, len(words) + 1) if words[n:] == words[:-n])]
    return " ".join(words)


def spell(outcome):
    return outcome if isinstance(outcome, str) else join([spell_number(x) for x in np.ravel(outcome)])


def describe(dtype, shape):
    return f"{np.dtype(dtype).str[1:]}[{','.join(map(str, shape))}]"


def fill(case, value):
    feed = np.array(case.feed, object)
    feed[feed == cases.HOLE] = value
    return feed.astype(case.dtype)


def evaluate(graph, trials, pipe):
    config = tf.compat.v1.ConfigProto(intra_op_parallelism_threads=1, inter_op_parallelism_threads=1)
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
    config.graph_options.place_pruned_graph = True
    session = tf.compat.v1.Session(graph=graph, config=config)
    for case, value in trials:
        try:
            pipe.send(np.asarray(session.run(f"{case.name}/out:0", {f"{case.name}/in:0": fill(case, value)})))
        except tf.errors.OpError as error:
            if value == get_values(case)[0]:
                print(error.message, file=sys.stderr)
            pipe.send("error")


def evaluate_apart(graph, trials):
    """Some values crash TensorFlow, so it runs in a child, and a new one goes on after a crash."""
    context, outcomes = multiprocessing.get_context("fork"), []
    while len(outcomes) < len(trials):
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=evaluate, args=(graph, trials[len(outcomes) :], sender))
        child.start()
        sender.close()
        try:
            while len(outcomes) < len(trials):
                outcomes.append(receiver.recv())
        except EOFError:
            outcomes.append("crash")
        child.join()
    return outcomes


def get_values(case):
    if cases.HOLE not in np.array(case.feed, object).ravel().tolist():
        return [0]
    return case.values or cases.extremes(case.dtype)


def tabulate(case, outcomes):
    valid = outcomes[0]
    if isinstance(valid, str):
        sys.exit(f"{case.name} fails on its first value, which must be valid")
    feed = np.array(case.feed, object)
    elements = ["?" if x is cases.HOLE else spell(np.array(x, case.dtype)) for x in feed.flat]
    rows = {}
    for value, outcome in zip(get_values(case), outcomes, strict=True):
        theirs = spell(outcome) if isinstance(outcome, str) or outcome.shape == valid.shape else "another shape"
        ours = case.instead(value)
        text = theirs if ours is None else spell(ours)
        if text != theirs:
            text += f"  # TensorFlow: {theirs if len(theirs) < 40 else 'other values'}"
        rows.setdefault(text, []).append(spell(np.array(value, case.dtype)))
    head = f"case {case.name} {describe(case.dtype, feed.shape)} {describe(valid.dtype, valid.shape)}"
    lines = [f"{head} {join(elements)}", *(f"  {' '.join(values)}: {outcome}" for outcome, values in rows.items())]
    return "".join(f"\n{line.rstrip()}" for line in lines) + "\n"


def record_family(family):
    with tf.Graph().as_default() as graph:
        members = list(family())
        for case in members:
            with tf.name_scope(case.name):
                feed = tf.compat.v1.placeholder(case.dtype, np.shape(np.array(case.feed, object)), name="in")
                tf.identity(case.build(feed), name="out")
    outcomes = iter(evaluate_apart(graph, [(case, value) for case in members for value in get_values(case)]))
    tables = [tabulate(case, [next(outcomes) for _ in get_values(case)]) for case in members]
    (HERE / f"{family.__name__}.pb").write_bytes(record.serialize(graph.as_graph_def()))
    (HERE.parent / f"{family.__name__}.test").write_text(HEADER + "".join(tables))


def main():
    families = {family.__name__: family for family in cases.FAMILIES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAMILY", help="default: all")
    np.seterr(all="ignore")
    tf.compat.v1.disable_eager_execution()
    for name in parser.parse_args().names or families:
        record_family(families[name])


if __name__ == "__main__":
    main()
