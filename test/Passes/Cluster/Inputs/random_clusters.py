"""Checks, by brute force, that the clusters of random graphs form no cycle and that no two could merge."""

import itertools
import random
import re
import subprocess
import sys
from collections import namedtuple

Node = namedtuple("Node", "inputs supported scope")


def make_graph(seed):
    rng = random.Random(seed)
    share, scopes = rng.choice([0.05, 0.2, 0.5]), rng.choice([[None], [None, None, None, "a", "b"]])
    nodes = []
    for number in range(rng.randint(1, 60)):
        earlier = range(max(0, number - rng.choice([3, 60])), number)
        inputs = rng.sample(earlier, min(len(earlier), rng.randint(0, 3)))
        nodes.append(Node(inputs, rng.random() > share, rng.choice(scopes)))
    return nodes


def to_mlir(nodes):
    lines = [
        'graph.func @main attributes {feeds = ["x"], feed_types = [none], fetches = []} {',
        "^bb0(%x: !graph.tensor):",
    ]
    for number, node in enumerate(nodes):
        op, inputs = "AddN" if node.supported else "Foo", "".join(f", %v{i}" for i in node.inputs)
        scope = f'_XlaScope = "{node.scope}"' if node.scope else ""
        lines.append(f'%v{number}, %c{number} = graph.node "{op}"(%x{inputs}) {{{scope}}} -> 1 loc("{number}")')
    return "\n".join([*lines, "graph.return ()", "}"])


def has_cycle(nodes, group_of):
    edges = {(group_of[i], group_of[number]) for number, node in enumerate(nodes) for i in node.inputs}
    edges = {(start, end) for start, end in edges if start != end}
    while True:
        ends = {end for _, end in edges}
        rest = {(start, end) for start, end in edges if start in ends}
        if rest == edges:
            return bool(rest)
        edges = rest


def check(nodes, clusters):
    def scopes(cluster):
        return {nodes[number].scope for number in cluster} - {None}

    def group_by(groups):
        group_of = list(range(len(nodes)))
        for group in groups:
            for number in group:
                group_of[number] = group[0]
        return group_of

    assert sorted(itertools.chain(*clusters)) == [number for number, node in enumerate(nodes) if node.supported]
    assert all(len(scopes(cluster)) <= 1 for cluster in clusters)
    assert not has_cycle(nodes, group_by(clusters))
    for first, second in itertools.combinations(clusters, 2):
        assert not any(i in second for number in first for i in nodes[number].inputs), "out of order"
        both = first + second
        assert len(scopes(both)) > 1 or has_cycle(nodes, group_by([*clusters, both])), f"{first} and {second}"


def main(count):
    for seed in range(int(count)):
        nodes = make_graph(seed)
        command = ["xlac-opt", "--cluster=mode=split", "--mlir-print-debuginfo", "--mlir-print-local-scope"]
        text = subprocess.run(command, input=to_mlir(nodes), text=True, capture_output=True, check=True).stdout
        print("seed", seed)
        entry, *functions = text.split("graph.func @cluster_")
        assert re.findall(r"launch @cluster_(\d+)", entry) == [str(index) for index in range(len(functions))]
        check(nodes, [list(map(int, re.findall(r'graph.node .* loc\("(\d+)"\)', body))) for body in functions])


if __name__ == "__main__":
    main(*sys.argv[1:])
