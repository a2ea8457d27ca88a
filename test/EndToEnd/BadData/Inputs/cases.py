"""The ops that take indices, sizes or divisors at run time. Each public function is a family, and yields its cases."""

from dataclasses import dataclass

import numpy as np
import tensorflow as tf

ops = tf.raw_ops
INDEX = ["int32", "int64"]
SIGNED = ["int8", "int16", *INDEX]
INTEGER = [*SIGNED, "uint8", "uint16", "uint32", "uint64"]
# The length of the axes that are indexed.
SIZE = 5
# Stands in a feed for the value on trial.
HOLE = None
# Enough for a whole vector and a rest.
LONG = [0, 4, 1, HOLE, 2, 2, 0, 1, 4, 0, 1, 2, 4, 4, 0, 1, 2, 0, HOLE]
SHORT = [4, HOLE, 0]
# The same for bytes.
MANY = 67
FLOATS = [0.5, -1, 2, 2**31, -(2**31), 2**63, 3e38, -3e38, np.inf, -np.inf, np.nan]


@dataclass
class Case:
    name: str
    dtype: str
    feed: object
    # From the feed to the one output, whose values must not depend on the order of rounding.
    build: object
    # What fills the holes. The first must be valid. By default, `extremes`.
    values: list | None = None
    # Where xlac is meant to differ from TensorFlow: from a value to the output, to "error", or to None if it is not.
    instead: object = lambda _: None


def extremes(dtype):
    """A valid index, those around the ends of an axis, those that are valid once truncated, and each type's limits."""
    values = [3, -1, SIZE, SIZE + 1, -SIZE, -SIZE - 1, 2**8 + 3, 2**16 + 3, 2**32 + 3, 3 - 2**32, 2**62 + 3]
    info = np.iinfo(dtype)
    values += [-(2**31), 2**31 - 1, info.min, info.max]
    return [value for value in dict.fromkeys(values) if info.min <= value <= info.max]


def _count(*shape, dtype="float32"):
    return tf.constant(np.arange(1, np.prod(shape) + 1).reshape(shape).astype(dtype))


def _coarse(x):
    return tf.round(x * 16)


def _each(dtypes, feed, values=None, instead=Case.instead, **builds):
    return [Case(f"{name}_{t}", t, feed, build, values, instead) for name, build in builds.items() for t in dtypes]


def _like(i, *values):
    return tf.constant(values, i.dtype)


def gather():
    narrow = ["int16", *INDEX]
    yield from _each(narrow, LONG, elements=lambda i: tf.gather(_count(SIZE), i))
    yield from _each(INDEX, SHORT, first_version=lambda i: ops.Gather(params=_count(SIZE), indices=i))
    yield from _each(
        INDEX,
        SHORT,
        rows=lambda i: tf.gather(_count(SIZE, 4), i),
        columns=lambda i: tf.gather(_count(2, SIZE), i, axis=1),
        batched=lambda i: tf.gather(_count(3, SIZE), i, axis=1, batch_dims=1),
        empty_rows=lambda i: tf.gather(_count(SIZE, 0), i),
        summed=lambda i: tf.reduce_sum(tf.gather(_count(SIZE, 35), i), 1),
        multiplied=lambda i: tf.gather(_count(SIZE, 16), i) @ _count(16, 2),
        only_row=lambda i: tf.gather(_count(1, 2), i[1] - 3),
        of_equal_rows=lambda i: tf.gather(tf.ones([SIZE]), i),
        one_hot=lambda i: tf.one_hot(i, SIZE),
        in_top_k=lambda i: ops.InTopKV2(predictions=_count(3, SIZE), targets=i, k=tf.constant(2, i.dtype)),
        labels=lambda i: _coarse(ops.SparseSoftmaxCrossEntropyWithLogits(features=_count(3, SIZE), labels=i).loss),
        unravel=lambda i: ops.UnravelIndex(indices=i, dims=_like(i, 1, SIZE)),
        dim_map=lambda i: ops.DataFormatDimMap(x=i[1:]),
    )
    yield from _each(["int8", "uint8"], SHORT, one_hot=lambda i: tf.one_hot(i, SIZE))
    yield from _each(INDEX, HOLE, top_k=lambda k: ops.InTopKV2(predictions=_count(2, 6), targets=_like(k, 0, 4), k=k))
    yield from _each(INDEX, [1, HOLE, 0, 2, 4], inverse=lambda i: ops.InvertPermutation(x=i))
    for name, feed in {"outer": [[1, 2], [HOLE, 1]], "inner": [[1, 2], [1, HOLE]]}.items():
        for policy in ["ERROR", "IGNORE"]:

            def build(i, policy=policy):
                return ops.GatherNd(params=_count(SIZE, SIZE, 2), indices=i, bad_indices_policy=policy)

            yield from _each(narrow, feed, **{f"nd_{name}_{policy.lower()}": build})


def scatter():
    def into_tensor(op, **attributes):
        return lambda i: op(tensor=_count(SIZE, 2), indices=i[:, None], updates=_count(3, 2) * 3, **attributes)

    yield from _each(
        INDEX,
        SHORT,
        update=into_tensor(ops.TensorScatterUpdate),
        add=into_tensor(ops.TensorScatterAdd),
        sub=into_tensor(ops.TensorScatterSub),
        min=into_tensor(ops.TensorScatterMin),
        max=into_tensor(ops.TensorScatterMax),
        add_ignore=into_tensor(ops.TensorScatterAdd, bad_indices_policy="IGNORE"),
    )
    yield from _each(
        INDEX,
        [[0, 1], [1, HOLE], [2, 0]],
        nd=lambda i: ops.ScatterNd(indices=i, updates=_count(3), shape=_like(i, 3, SIZE)),
        nd_ignore=lambda i: ops.ScatterNd(
            indices=i, updates=_count(3), shape=_like(i, 3, SIZE), bad_indices_policy="IGNORE"
        ),
    )

    def to_dense(validate):
        return lambda i: ops.SparseToDense(
            sparse_indices=i,
            output_shape=_like(i, SIZE),
            sparse_values=_count(2),
            default_value=9.0,
            validate_indices=validate,
        )

    yield from _each(INDEX, [1, HOLE], dense=to_dense(True), dense_unchecked=to_dense(False))
    yield from _each(["int32"], LONG, bincount=lambda i: ops.Bincount(arr=i, size=SIZE, weights=_count(len(LONG))))

    def bincount(*weights, binary=False):
        return lambda i: ops.DenseBincount(
            input=i, size=tf.constant(SIZE, i.dtype), weights=_count(*weights), binary_output=binary
        )

    yield from _each(INDEX, SHORT, bins=bincount(0), bins_binary=bincount(0, binary=True))
    # TensorFlow looks for the sign in the low 32 bits.
    yield from _each(INDEX, [[4, 1], [HOLE, 0]], instead=lambda i: "error" if i < 0 else None, row_bins=bincount(2, 2))


def large():
    """Kernels that threads share. Their results are summed, to keep the table short."""
    ids = LONG * 53

    def ramp(*shape):
        return tf.reshape(tf.range(int(np.prod(shape))) % 7, shape)

    def total(x):
        return tf.reduce_sum(x, 1)

    yield from _each(
        INDEX,
        ids,
        embedding=lambda i: total(tf.gather(ramp(SIZE, 515), i)),
        columns=lambda i: tf.reduce_max(total(tf.gather(ramp(300, SIZE), i, axis=1))),
        segments=lambda i: total(tf.math.unsorted_segment_sum(ramp(len(ids), 259), i, SIZE)),
        scatter=lambda i: total(tf.scatter_nd(i[:, None], ramp(len(ids), 259), _like(i, SIZE, 259))),
    )


def segments():
    def unsorted(op):
        return lambda i: op(data=_count(len(LONG), dtype="int32") % 3 + 1, segment_ids=i, num_segments=SIZE)

    yield from _each(["int16", *INDEX], LONG, sum=unsorted(ops.UnsortedSegmentSum))
    yield from _each(
        INDEX,
        LONG,
        prod=unsorted(ops.UnsortedSegmentProd),
        min=unsorted(ops.UnsortedSegmentMin),
        max=unsorted(ops.UnsortedSegmentMax),
    )

    def sparse(op):
        return lambda i: _coarse(op(data=_count(SIZE, 2), indices=i, segment_ids=[0, 0, 2]))

    def sized(op):
        return lambda i: _coarse(op(data=_count(SIZE, 2), indices=[4, 1, 0], segment_ids=i, num_segments=SIZE))

    yield from _each(
        INDEX,
        SHORT,
        empty_rows=lambda i: ops.UnsortedSegmentSum(data=_count(3, 0), segment_ids=i, num_segments=SIZE),
        sparse_sum=sparse(ops.SparseSegmentSum),
        sparse_mean=sparse(ops.SparseSegmentMean),
        sparse_sqrt_n=sparse(ops.SparseSegmentSqrtN),
    )
    yield from _each(INDEX, [0, 1, HOLE], last_id=sized(ops.SparseSegmentSumWithNumSegments))
    yield from _each(INDEX, [HOLE, 4, 4], first_id=sized(ops.SparseSegmentMeanWithNumSegments))
    yield from _each(INDEX, [0, HOLE, 4], middle_id=sized(ops.SparseSegmentSqrtNWithNumSegments))


def slices():
    def subscript(op, i, **operands):
        return op(begin=[i], end=[i + 1], strides=_like(i, 1), shrink_axis_mask=1, **operands)

    yield from _each(["int16", *INDEX], HOLE, index=lambda i: subscript(ops.StridedSlice, i, input=_count(SIZE, 2)))
    yield from _each(
        INDEX,
        HOLE,
        slice=lambda i: ops.Slice(input=_count(2, SIZE + 1), begin=[i * 0, i], size=_like(i, 2, 2)),
        empty_slice=lambda i: ops.Slice(input=_count(SIZE), begin=[i], size=_like(i, 0)),
        update=lambda i: subscript(ops.TensorStridedSliceUpdate, i, input=_count(SIZE, 2), value=-_count(2)),
        gradient=lambda i: subscript(ops.StridedSliceGrad, i, shape=_like(i, SIZE, 2), dy=_count(2)),
    )

    def fail_if_cut_short(distance, stride):
        return lambda i: "error" if len(range(8)[i : i + distance : stride]) != 2 else None

    def take_range(distance, stride):
        return lambda i: ops.StridedSlice(input=_count(8), begin=[i], end=[i + distance], strides=_like(i, stride))

    yield from _each(INDEX, HOLE, instead=fail_if_cut_short(2, 1), range=take_range(2, 1))
    yield from _each(INDEX, HOLE, instead=fail_if_cut_short(4, 2), strided_range=take_range(4, 2))

    # TensorFlow cuts these numbers down to 32 bits.
    yield from _each(
        INDEX,
        HOLE,
        instead=lambda i: np.roll(np.arange(1, 8), 2 * i % 7),
        roll=lambda i: ops.Roll(input=_count(7), shift=[i, i], axis=[0, 0]),
    )
    yield from _each(
        INDEX,
        HOLE,
        instead=lambda i: np.arange(1, 11) if i < 0 else None,
        band_lower=lambda i: ops.MatrixBandPart(input=_count(SIZE, 2), num_lower=i, num_upper=i * 0 + 1),
        band_upper=lambda i: ops.MatrixBandPart(input=_count(2, SIZE), num_lower=i * 0 + 1, num_upper=i),
    )
    yield from _each(
        INDEX, SHORT, reverse=lambda i: ops.ReverseSequence(input=_count(3, SIZE), seq_lengths=i, seq_dim=1)
    )


def variables():
    def on_resource(op, dtype="float32"):
        def build(i):
            handle = ops.VarHandleOp(dtype=dtype, shape=[SIZE, 2], shared_name=i.op.name)
            with tf.control_dependencies([ops.AssignVariableOp(resource=handle, value=_count(SIZE, 2, dtype=dtype))]):
                result = op(handle, i)
            with tf.control_dependencies([result]):
                return result if tf.is_tensor(result) else ops.ReadVariableOp(resource=handle, dtype=dtype)

        return build

    def on_reference(op):
        def build(i):
            variable = ops.VariableV2(dtype="float32", shape=[SIZE, 2], shared_name=i.op.name)
            return op(ops.Assign(ref=variable, value=_count(SIZE, 2)), i) * 2

        return build

    for kind in ["Update", "Add", "Sub", "Mul", "Div", "Min", "Max"]:
        op = getattr(ops, f"ResourceScatter{kind}")
        build = on_resource(lambda v, i, op=op: op(resource=v, indices=i, updates=_count(3, 2, dtype="int32")), "int32")
        yield from _each(INDEX, SHORT, **{kind.lower(): build})
    yield from _each(
        INDEX,
        SHORT,
        gather=on_resource(lambda v, i: ops.ResourceGather(resource=v, indices=i, dtype="float32")),
        gather_nd=on_resource(lambda v, i: ops.ResourceGatherNd(resource=v, indices=i[:, None], dtype="float32")),
        nd_add=on_resource(lambda v, i: ops.ResourceScatterNdAdd(ref=v, indices=i[:, None], updates=_count(3, 2))),
        reference=on_reference(lambda v, i: ops.ScatterUpdate(ref=v, indices=i, updates=_count(3, 2))),
        reference_nd=on_reference(lambda v, i: ops.ScatterNdSub(ref=v, indices=i[:, None], updates=_count(3, 2))),
    )

    def assign(v, i):
        return ops.ResourceStridedSliceAssign(
            ref=v, begin=[i], end=[i + 1], strides=_like(i, 1), value=_count(2), shrink_axis_mask=1
        )

    yield from _each(INDEX, HOLE, assign=on_resource(assign))
    divide = on_resource(lambda v, y: ops.ResourceScatterDiv(resource=v, indices=[1], updates=y), "int32")
    yield Case("divisor", "int32", [[HOLE, 2]], divide, [3, 0, -1, -(2**31)])


def control():
    def items():
        return ops.TensorListFromTensor(tensor=_count(SIZE, 2), element_shape=[2])

    def read(op, **operands):
        return op(element_shape=[2], element_dtype="float32", **operands)

    def stack(handle):
        return read(ops.TensorListStack, input_handle=handle)

    def array():
        return ops.TensorArrayV3(size=SIZE, dtype="float32", element_shape=[2])

    def read_array(op, **index):
        handle, flow = array()
        flow = ops.TensorArrayScatterV3(handle=handle, indices=list(range(SIZE)), value=_count(SIZE, 2), flow_in=flow)
        return op(handle=handle, flow_in=flow, dtype="float32", **index)

    def write_array(op, **operands):
        handle, flow = array()
        flow = op(handle=handle, flow_in=flow, **operands)
        return ops.TensorArrayGatherV3(handle=handle, indices=list(range(SIZE)), flow_in=flow, dtype="float32")

    def repeat(count, step, first):
        def body(i, state):
            # An error gives a node's name within its function, which must show the case.
            with tf.name_scope(count.op.name):
                return i + 1, step(i, state)

        return tf.while_loop(lambda i, _: i < count, body, (0, first))[1]

    def fill(count):
        def step(i, handle):
            return ops.TensorListSetItem(input_handle=handle, index=i, item=-_count(2))

        return stack(repeat(count, step, items()))

    def push(count):
        empty = ops.EmptyTensorList(element_shape=[2], max_num_elements=SIZE, element_dtype="float32")
        full = repeat(count, lambda _, handle: ops.TensorListPushBack(input_handle=handle, tensor=_count(2)), empty)
        return read(ops.TensorListGetItem, input_handle=full, index=count - 1)

    def pop(count):
        rest = repeat(count, lambda _, handle: read(ops.TensorListPopBack, input_handle=handle)[0], items())
        return ops.TensorListLength(input_handle=rest)

    def branch(i):
        branches = [tf.function(lambda k=k: _count(2) * k).get_concrete_function() for k in range(SIZE)]
        return ops.StatelessCase(branch_index=i, input=[], Tout=["float32"], branches=branches)[0]

    yield from _each(
        ["int32"],
        HOLE,
        get=lambda i: read(ops.TensorListGetItem, input_handle=items(), index=i),
        set=lambda i: stack(ops.TensorListSetItem(input_handle=items(), index=i, item=-_count(2))),
        read=lambda i: read_array(ops.TensorArrayReadV3, index=i),
        write=lambda i: write_array(ops.TensorArrayWriteV3, index=i, value=_count(2)),
        fill=fill,
        push=push,
        pop=pop,
        walk=lambda count: repeat(count, lambda i, total: total + _count(SIZE, 2)[i], _count(2)),
        branch=branch,
    )
    yield from _each(
        ["int32"],
        SHORT,
        gather=lambda i: read(ops.TensorListGather, input_handle=items(), indices=i),
        scatter=lambda i: stack(
            ops.TensorListScatterV2(tensor=_count(3, 2), indices=i, element_shape=[2], num_elements=SIZE)
        ),
        gather_array=lambda i: read_array(ops.TensorArrayGatherV3, indices=i),
        scatter_array=lambda i: write_array(ops.TensorArrayScatterV3, indices=i, value=_count(3, 2)),
    )


def integers():
    for dtype in INTEGER:
        info = np.iinfo(dtype)
        signed = dtype in SIGNED
        limits = [info.min, info.max, 7, -7 if signed else 1]
        many = np.resize(np.array(limits, dtype), MANY)

        def apply(op, many=many):
            return lambda y: op(x=many, y=y)

        divisors = [3, 0, info.max] + [-1, info.min] * signed
        for op in ["Div", "FloorDiv", "FloorMod", "TruncateDiv"] + ["TruncateMod"] * (dtype in INDEX):
            yield Case(f"{op}_{dtype}", dtype, [HOLE] * MANY, apply(getattr(ops, op)), divisors)
        counts = [3, 0, info.bits - 1, info.bits, info.max] + [-1, info.min] * signed + [2**32 + 3] * (info.bits == 64)
        for op in ["LeftShift", "RightShift"] + ["Pow"] * signed:
            yield Case(f"{op}_{dtype}", dtype, [HOLE] * MANY, apply(getattr(ops, op)), counts)
        if dtype in INDEX:
            yield Case(f"by_minus_one_{dtype}", dtype, limits, lambda x: ops.FloorDiv(x=x, y=_like(x, -1)))
            yield Case(f"abs_{dtype}", dtype, limits, lambda x: tf.stack([tf.abs(x), -x]))

            def draw(limit):
                return ops.StatelessRandomUniformInt(
                    shape=[3], seed=[1, 2], minval=tf.constant(-1, limit.dtype), maxval=limit
                )

            yield Case(f"random_{dtype}", dtype, HOLE, draw)


def _truncate(x, dtype):
    """The rule of docs/reference/numerics.md. Out of range, TensorFlow's result depends on an element's place."""
    info = np.iinfo(dtype)
    least = -(2**31) if info.max < 2**31 else -(2**63)
    whole = int(x) if least <= x < max(-least, info.max + 1) else least
    return (whole - info.min) % 2**info.bits + info.min


def casts():
    edges = [np.nan, np.inf, -np.inf, -0.75, -1, 255.5, 256, -129, 65536, 2**31, -(2**31) - 256, 2**32, 2**63, 2**64]
    for source in ["float16", "float32", "float64"]:
        feed = np.resize(np.array(edges, source), MANY).tolist()
        yield Case(f"{source}_to_bool", source, feed, lambda x: tf.cast(x, "bool"))
        for to in INTEGER:
            ours = np.array([_truncate(x, to) for x in feed], to)
            yield Case(
                f"{source}_to_{to}", source, feed, lambda x, to=to: tf.cast(x, to), instead=lambda _, ours=ours: ours
            )


def floats():
    def crop(method, boxes, sources):
        image = _count(SIZE, 3, 3, 1)
        return _coarse(ops.CropAndResize(image=image, boxes=boxes, box_ind=sources, crop_size=[2, 3], method=method))

    def overflow(corner):
        """The positions of the samples are infinite or NaN, and so outside of the image."""
        return np.zeros(6) if 2e38 < abs(corner) < np.inf else None

    def count_places(x):
        return ops.Bincount(arr=tf.math.top_k(x, len(LONG)).indices, size=len(LONG), weights=_count(0))

    def suppress(boxes=((0, 0, 1, 1), (0, 0, 1, 0.75), (2, 2, 3, 3)), scores=(3, 2, 1), overlap=0.5, least=0.0):
        return ops.NonMaxSuppressionV4(
            boxes=tf.cast(boxes, "float32"),
            scores=tf.cast(scores, "float32"),
            max_output_size=3,
            iou_threshold=overlap,
            score_threshold=least,
            pad_to_max_output_size=True,
        )[0]

    yield from _each(["float32"], LONG, FLOATS, sort_permutes=count_places)
    yield from _each(["float32"], [HOLE] * MANY, FLOATS, arg_min_of_equals=tf.argmin)
    yield from _each(["int32"], [HOLE], box_ind=lambda i: crop("bilinear", [[0.0, 0, 1, 1]], i))
    for name, feed in {"from": [[HOLE, 0, 1, 1]], "to": [[0, 0, 1, HOLE]]}.items():
        for method in ["bilinear", "nearest"]:
            yield Case(f"{method}_{name}", "float32", feed, lambda x, m=method: crop(m, x, [4]), FLOATS, overflow)
    yield from _each(
        ["float32"],
        HOLE,
        FLOATS,
        overlap=lambda x: suppress(overlap=x),
        least_score=lambda x: suppress(least=x),
        score=lambda x: suppress(scores=[3.0, x, 1.0]),
        box=lambda x: suppress(boxes=[[0.0, 0, 1, 1], [0.0, 0.0, 1.0, x], [2.0, 2, 3, 3]]),
        cast_index=lambda x: tf.gather(_count(SIZE), tf.cast(x, "int32")),
        bucket=lambda x: ops.Bucketize(input=x, boundaries=[0, 1, 2]),
        lower_bound=lambda x: ops.LowerBound(sorted_inputs=_count(1, SIZE), values=[[x]]),
        upper_bound=lambda x: ops.UpperBound(sorted_inputs=_count(1, SIZE), values=[[x]]),
        arg_max=lambda x: tf.gather(_count(3), tf.argmax([1.0, x, 0.0])),
        in_top_k=lambda x: ops.InTopKV2(predictions=[[x, 1.0, 0.0]] * 2, targets=[0, 1], k=1),
    )


FAMILIES = [gather, scatter, large, segments, slices, variables, control, integers, casts, floats]
