"""Which of the supported ops the generator uses."""

from collections import Counter
from collections.abc import Iterable

from .graph import Graph
from .signatures import signatures

LEFT_OUT = {
    "it rounds to codes whose step it derives from the data or from 2^32, so no operand is safely far from a tie": [
        *("QuantizedBiasAdd", "Requantize", "QuantizeDownAndShrinkRange")
    ],
    "its readers see whatever a variable holds when they run, which is a race": ["RefIdentity"],
    "TensorFlow refuses it in any graph of a version after 10": ["SelfAdjointEig"],
    "TensorFlow's kernel needs a deleted_key, which this version lacks": ["MutableDenseHashTable"],
    "it needs a file, which test/Driver/vocabularies.test gives it": [
        *("InitializeTableFromTextFile", "InitializeTableFromTextFileV2")
    ],
    "it needs a program from JAX, which test/EndToEnd/Cases/jax gives it": ["XlaCallModule"],
    "TensorFlow makes its table anew in each run, so no initialiser can fill it": [
        *("AnonymousHashTable", "AnonymousMutableHashTable"),
        *("AnonymousMutableHashTableOfTensors", "AnonymousMutableDenseHashTable"),
    ],
}


def report(graphs: Iterable[Graph]) -> bool:
    """Prints what `graphs` hold, and returns whether they have every op that is not left out on purpose."""
    ops: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    for graph in graphs:
        ops.update({node.op for node in graph.all_nodes})
        kinds.update(graphs=1, nodes=len(graph.all_nodes), fetches=len(graph.fetches))
        kinds["exact fetches"] += sum(not x.facts.error for x in graph.fetches)
        kinds["repeated fetches"] += len(graph.fetches) - len(set(graph.fetches))
        kinds["empty fetches"] += sum(not x.size for x in graph.fetches)
        kinds["scalar fetches"] += sum(not x.rank for x in graph.fetches)
        kinds["fetches of rank 6 or more"] += sum(x.rank >= 6 for x in graph.fetches)
        kinds.update(f"fetches of {x.dtype.name}" for x in graph.fetches)
    for kind, count in sorted(kinds.items()):
        print(f"{kind}: {count}")
    used = ops.keys() & signatures().keys()
    print(f"{len(used)} of {len(signatures())} supported ops are used")
    print(f"also used: {' '.join(sorted(ops.keys() - used))}")
    for reason, names in LEFT_OUT.items():
        print(f"left out, since {reason}: {' '.join(sorted(names))}")
    # An op is wrong to be missing without a reason, and to be used with one.
    wrong = (signatures().keys() - used) ^ {name for names in LEFT_OUT.values() for name in names}
    print(f"unaccounted for: {' '.join(sorted(wrong)) or 'none'}")
    return not wrong
