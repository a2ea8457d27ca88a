"""predictions.py DEVICES

Checks what `xlac cost` predicts against what follows from a device's figures.
"""

import json
import subprocess
import sys
from pathlib import Path

DEVICES = Path(sys.argv[1])
CPU = json.loads((DEVICES / "zen3.json").read_text()) | {
    "cycles_per_second": 1e9,
    "fmas_per_cycle": 2,
    "cores": 4,
    "memory_bytes_per_second": 2e9,
    "reads": [{"bytes": 1 << 19, "bytes_per_second": 1e10}, {"bytes": 1 << 25, "bytes_per_second": 1e9}],
}
NEGATION = """
!t = tensor<16384x16384xf32>
func.func @main(%x: !t) -> !t {
  %y = core.unary neg %x : !t -> !t
  return %y : !t
}"""
Path("cpu.json").write_text(json.dumps(CPU))


def cost(text, device="cpu.json", threads=1):
    Path("model.mlir").write_text(text)
    command = ["xlac", "cost", "model.mlir", "--json", f"--device={device}", f"--threads={threads}"]
    return json.loads(subprocess.check_output(command))


def product(rows, depth, columns, **options):
    x, w, y = (f"tensor<{a}x{b}xf32>" for a, b in ((rows, depth), (depth, columns), (rows, columns)))
    body = f"%y = core.dot %x, %w : {x}, {w} -> {y}\n return %y : {y}"
    return cost(f"func.func @main(%x: {x}, %w: {w}) -> {y} {{ {body} }}", **options)


def near(result, seconds, bound, slack=1.25):
    kernel = result["kernels"][-1]
    assert seconds * 0.99 <= kernel["seconds"] <= seconds * slack and kernel["bound"] == bound, (seconds, result)
    assert result["total_seconds"] >= sum(kernel["seconds"] for kernel in result["kernels"])


# A large product runs near the peak, on as many threads as there are cores.
near(product(1024, 1024, 1024), 2 * 1024**3 / 32e9, "compute")
near(product(1024, 1024, 1024, threads=2), 1024**3 / 32e9, "compute")
near(product(1024, 1024, 1024, threads=64), 1024**3 / 64e9, "compute")
# A small one is not shared.
assert product(8, 8, 8, threads=4)["total_seconds"] == product(8, 8, 8)["total_seconds"]

# A matrix that is read once goes at the rate of its size, and threads share the way to memory.
near(product(1, 256, 500), 512000 / 1e10, "memory")
near(product(1, 4096, 4096), 2**26 / 1e9, "memory")
near(product(1, 4096, 4096, threads=4), 2**26 / 2e9, "memory")

# GPUs: the tiles stay within three times of the peak, and memory has its datasheet's rate.
for name, flops, rate in (("t4", 8.14e12, 3.2e11), ("a100", 19.5e12, 1.555e12), ("h100", 66.9e12, 3.35e12)):
    near(product(4096, 4096, 4096, device=name), 2 * 4096**3 / flops, "compute", slack=3)
    near(cost(NEGATION, device=name), 2**31 / rate, "memory")
near(product(1024, 1024, 1024, device="neoverse-n1"), 2 * 1024**3 / 40e9, "compute")

# A gather reads only its rows. The critical path takes the longer branch, whose middle tensor is in the arena.
result = cost("""
!t = tensor<4x64xf32>
func.func @main(%table: tensor<100000x64xf32>, %i: tensor<4xi32>, %x: !t, %w: tensor<64x64xf32>) -> (!t, !t) {
  %g = core.gather %table, %i axis 0 batch_dims 0 : tensor<100000x64xf32>, tensor<4xi32> -> !t
  %a = core.dot %x, %w : !t, tensor<64x64xf32> -> !t
  %b = core.dot %a, %w : !t, tensor<64x64xf32> -> !t
  return %g, %b : !t, !t
}""")
kernels = result["kernels"]
[gather] = [kernel for kernel in kernels if kernel["kernel"].startswith("loop")]
assert gather["bytes"] == 2 * 1024 + 16, gather
path = [kernels[number] for number in result["critical_path"]]
assert [kernel["kernel"] for kernel in path] == ["contraction f32[4,64]"] * 2, result
assert abs(sum(kernel["seconds"] for kernel in path) - result["critical_path_seconds"]) < 1e-15
assert [kernel["live_arena_bytes"] for kernel in path] == [1024, 1024] and result["memory"]["arena_bytes"] == 1024
