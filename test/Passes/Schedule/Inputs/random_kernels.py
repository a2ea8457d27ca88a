"""`write N` prints a random function of N kernels; `check` reads it back after the schedule phase."""

import random
import re
import sys


def write(count):
    rng = random.Random(count)
    types = ["tensor<1xf32>"]
    print("func.func @main(%v0: tensor<1xf32>) -> tensor<1xf32> {")
    for i in range(1, count + 1):
        a, b = (max(0, i - 1 - int(rng.expovariate(0.2))) for _ in range(2))
        types.append(f"tensor<{1 if i == count else rng.choice([3, 16, 100, 1000, 5000])}xf32>")
        # Unlike a loop, a multi never overwrites an input.
        print(f"%v{i} = core.fusion multi(%v{a}, %v{b}) : ({types[a]}, {types[b]}) -> {types[i]} {{")
        print(f"^bb0(%a: {types[a]}, %b: {types[b]}):")
        print(f"%c = core.constant dense<0.0> : {types[i]}\ncore.yield %c : {types[i]}\n}}")
    print(f"return %v{count} : tensor<1xf32>\n}}")


def check():
    text = sys.stdin.read()
    arena = int(re.search(r"arena_bytes = (\d+)", text)[1])
    kernels = re.findall(r"(%\d+) = core.fusion \w+\((.*?)\).*buffer<(\w+) (\d+)>.*-> tensor<(\d+)x", text)
    last_use = {name: time for time, kernel in enumerate(kernels) for name in [kernel[0], *kernel[1].split(", ")]}
    live, peak = {}, 0
    for time, (name, _, space, offset, elements) in enumerate(kernels):
        live = {other: span for other, span in live.items() if last_use[other] >= time}
        if space == "arena":
            begin = int(offset)
            end = begin + -(-4 * int(elements) // 64) * 64
            assert begin % 64 == 0 and end <= arena, name
            assert all(end <= low or high <= begin for low, high in live.values()), name
            live[name] = begin, end
        peak = max(peak, sum(high - low for low, high in live.values()))
    assert arena <= 1.25 * peak, (arena, peak)
    print(len(kernels), "kernels")


if sys.argv[1] == "write":
    write(int(sys.argv[2]))
else:
    check()
