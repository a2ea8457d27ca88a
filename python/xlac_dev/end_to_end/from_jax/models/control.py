"""Loops, branches, calls, and ops that only pass values on."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ..assembly import allocate, assembly
from ..builder import Builder, Outputs, Tensor, case, prefixed


def sharded(x: Tensor) -> Tensor:
    mesh = jax.sharding.Mesh(np.array(jax.devices()[:1]), ("data",))
    return lax.with_sharding_constraint(x, jax.sharding.NamedSharding(mesh, jax.sharding.PartitionSpec("data")))


def recurrence(xs: Tensor, weights: Tensor, reverse: bool = False) -> Outputs:
    def step(state: Tensor, x: Tensor) -> tuple[Tensor, Tensor]:
        state = jnp.tanh(state @ weights + x)
        return state, 2 * state

    last, each = lax.scan(step, jnp.zeros(xs.shape[1:], xs.dtype), xs, reverse=reverse)
    return {"last": last, "each": each}


@case()
def control_flow(b: Builder) -> Outputs:
    xs, weights, n = b.input(5, 2, 3), b.feed(b.weights(3, 3)), b.feed([4, 0, -2, 1, 27], np.int32)
    x, branches = xs[0], [jnp.sin, lambda x: x @ weights, jnp.negative]

    def collatz(n: Tensor) -> Tensor:
        def step(state: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
            return lax.cond(state[0] % 2 == 0, lambda n: n // 2, lambda n: 3 * n + 1, state[0]), state[1] + 1

        return lax.while_loop(lambda state: state[0] > 1, step, (n, 0))[1]

    def triangle(i: Tensor, x: Tensor) -> Tensor:
        return lax.fori_loop(0, i, lambda j, x: x * 0.5 + xs[j], x)

    twice = jax.jit(lambda x: jax.jit(jnp.cos)(x) * 2)
    return {
        **prefixed("scan", recurrence(xs, weights)),
        **prefixed("scan_reversed", recurrence(xs, weights, reverse=True)),
        "scan_gradient": jax.grad(lambda weights: recurrence(xs, weights)["each"].sum())(weights),
        "cond": jnp.stack([lax.cond(n[i] > 0, jnp.exp, lambda x: x + xs[1], x) for i in (0, 1)]),
        "switch": lax.map(lambda i: lax.switch(i, branches, x), n),
        "while": collatz(n[4]),
        "while_never": collatz(n[1]),
        "while_batched": jax.vmap(collatz)(n),
        "nested_loops": lax.fori_loop(0, n[0], triangle, x),
        "swapped_state": lax.fori_loop(0, n[0] + 1, lambda _, pair: pair[::-1], (x, xs[1]))[0],
        "calls": twice(twice(x)),
    }


@case()
def updates_in_loops(b: Builder) -> Outputs:
    """Some of these can work in place, and others need the old array after the update."""
    x, table, order = b.input(24), b.input(6, 7), b.integers(0, 24, 24)

    def swap(i: Tensor, x: Tensor) -> Tensor:
        return x.at[i].set(x[order[i]]).at[order[i]].set(x[i])

    def sometimes(i: Tensor, x: Tensor) -> Tensor:
        return lax.cond(x[i] > 0, lambda x: x.at[order[i]].add(x[i]), lambda x: x, x)

    def fill_row(i: Tensor, table: Tensor) -> Tensor:
        return lax.fori_loop(1, 7, lambda j, t: t.at[i, j].add(jnp.maximum(t[i - 1, j], t[i, j - 1])), table)

    def keep_old(i: Tensor, pair: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        return sometimes(i, swap(i, pair[0])), pair[0] + pair[1] / 2

    def read_outer(i: Tensor, x: Tensor) -> Tensor:
        return lax.fori_loop(0, 5, lambda j, y: y.at[i + j + 1].add(x[i + j]), x)

    def either(i: Tensor, pair: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        first, second = pair
        first, second = lax.cond(first[i] > 0, lambda: (second, first.at[i].set(-1.0)), lambda: (first, first))
        return first, second

    return {
        "recurrence": lax.fori_loop(1, 24, lambda i, x: x.at[i].add(x[i - 1] / 2), x),
        "swaps": lax.fori_loop(0, 24, swap, x),
        "in_branch": lax.fori_loop(0, 24, sometimes, x),
        "in_inner_loop": lax.fori_loop(1, 6, fill_row, table),
        "old_is_kept": jnp.stack(lax.fori_loop(0, 24, keep_old, (x, x))),
        "inner_loop_reads_old": lax.fori_loop(0, 6, read_outer, x),
        "exchanged_in_branch": jnp.stack(lax.fori_loop(0, 9, either, (x, 2 - x))),
    }


@case()
def plumbing(b: Builder) -> Outputs:
    x, n = b.input(3, 4), b.feed([1, -1, 2], np.int32)
    branch = """
        %result = "stablehlo.if"(%p) ({
            %0 = stablehlo.negate %x : !x
            stablehlo.return %0 : !x
        }, {
            stablehlo.return %x : !x
        }) : (!p) -> !x"""
    # JAX clamps the index itself. Without that, one out of range takes the last branch.
    unclamped = """
        %result = "stablehlo.case"(%i) ({
            stablehlo.return %x : !x
        }, {
            %0 = stablehlo.abs %x : !x
            stablehlo.return %0 : !x
        }) : (!i) -> !x"""
    tuples = """
        %pair = stablehlo.tuple %n, %x : tuple<!n, !x>
        %result = stablehlo.get_tuple_element %pair[1] : (tuple<!n, !x>) -> !x"""
    tokens = """
        %0 = stablehlo.create_token : !stablehlo.token
        %1 = stablehlo.after_all %0, %0 : !stablehlo.token
        %2, %result = stablehlo.optimization_barrier %1, %x : !stablehlo.token, !x"""
    size = "%result = stablehlo.get_dimension_size %x, dim = 1 : (!x) -> !result"
    scaled = lax.composite(lambda x, y, *, factor: x * factor + y, "xlac.scaled_sum")
    # Exported for other platforms than the caller, so the CPU has another index there. With a symbolic shape, it
    # also has a function whose arguments are not to be taken for the model's.
    matrix = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, n"), np.float32)
    nested = jax.export.export(jax.jit(jnp.linalg.cholesky), platforms=["cuda", "cpu"])(matrix)
    first, second = lax.optimization_barrier((x + 1, n))
    return {
        "if": jnp.stack([assembly(branch, x, p=n[i] > 0, x=x) for i in (0, 1)]),
        "case_out_of_range": jnp.stack([assembly(unclamped, x, i=i, x=x) for i in (n[0] - 1, n[1], n[2])]),
        "tuples": assembly(tuples, x, n=n, x=x),
        "tokens": assembly(tokens, x, x=x),
        "dimension_size": assembly(size, n[0], x=x),
        "composite": scaled(x, x[::-1], factor=3.0),
        "nested_export": nested.call(x @ x.T + jnp.eye(3)),
        "barrier": first * second[:, None],
        "sharding_constraint": sharded(x * 2) + 1,
        "allocated": lax.fori_loop(0, 3, lambda i, y: y.at[i].set(x[2 - i]), allocate(x)),
        "rematerialized": jax.grad(jax.checkpoint(lambda x: jnp.sin(jnp.sin(x)).sum()))(x),
        "input_as_output": x,
    }


@case(platforms=("tpu", "cpu", "cuda"))
def platforms(b: Builder) -> Outputs:
    """Each nested function needs the index of the platform, as what it does is lowered differently for each."""
    x, key = b.input(4, 4), b.key()

    def choose(x: Tensor) -> Tensor:
        return lax.platform_dependent(x, cpu=lambda x: x + 1, tpu=lambda x: x + 2, default=lambda x: x + 3)

    def inner(x: Tensor) -> Outputs:
        return {
            "cholesky": jax.jit(jnp.linalg.cholesky)(x @ x.T + 4 * jnp.eye(4)),
            "bits": jax.random.bits(key, (7,)),
            "cumsum": jnp.cumsum(x, 1),
            "platform_dependent": jax.jit(choose)(x),
            "empty": lax.fori_loop(0, 4, lambda i, y: y.at[i].set(x[3 - i]), lax.empty(x.shape, x.dtype)),
            "in_loop": lax.fori_loop(0, 3, lambda _, x: choose(x), x),
        }

    return dict(jax.jit(inner)(x))
