"""What each of JAX's primitives is in ONNX. Only the first axis, of rows, has no fixed length."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from jax.extend.core import JaxprEqn

from leakcast.surrogate.portable.graph import TRACED_ROWS, Graph, Operand, integers

_ONE = np.array(1, np.float32)
_SAME = "abs add asinh cos div exp log min mul neg pow sign sin sinh sqrt sub tanh"
_RENAMED = {name: name.title() for name in _SAME.split()} | {
    "copy": "Identity",
    "eq": "Equal",
    "ge": "GreaterOrEqual",
    "gt": "Greater",
    "le": "LessOrEqual",
    "logistic": "Sigmoid",
    "lt": "Less",
}


def translated(graph: Graph, step: JaxprEqn, operands: list[Operand]) -> Operand:
    name = step.primitive.name
    if name in _RENAMED:
        return graph.node(_RENAMED[name], *operands)
    if name not in _RULES:
        raise NotImplementedError(f"JAX's {name} has no rule in {__name__}")
    return _RULES[name](graph, step, *operands)


def _maximum(graph: Graph, _: JaxprEqn, a: Operand, b: Operand) -> str:
    """A runtime fuses a Relu into the product before it, and not a Max."""
    is_relu = not isinstance(b, str) and b.ndim == 0 and b == 0
    return graph.node("Relu", a) if is_relu else graph.node("Max", a, b)


def _product(graph: Graph, step: JaxprEqn, a: Operand, b: Operand) -> str:
    assert step.params["dimension_numbers"] == (((1,), (0,)), ((), ()))
    return graph.node("MatMul", a, b)


def _power(graph: Graph, step: JaxprEqn, base: Operand) -> Operand:
    """By multiplying, which is several times faster than Pow."""
    count = step.params["y"]
    product = reduce(lambda a, b: graph.node("Mul", a, b), [base] * abs(count))
    return product if count > 0 else graph.node("Reciprocal", product)


def _slice(graph: Graph, step: JaxprEqn, values: Operand) -> str:
    starts, ends = step.params["start_indices"], step.params["limit_indices"]
    assert (starts[0], ends[0]) == (0, TRACED_ROWS)
    strides = step.params["strides"] or [1] * len(starts)
    cuts = starts[1:], ends[1:], range(1, len(starts)), strides[1:]
    return graph.node("Slice", values, *map(integers, cuts))


def _broadcast(graph: Graph, step: JaxprEqn, values: Operand) -> Operand:
    shape, kept = step.params["shape"], step.params["broadcast_dimensions"]
    if new := [axis for axis in range(len(shape)) if axis not in kept]:
        values = graph.node("Unsqueeze", values, integers(new))
    if all(shape[axis] == 1 for axis in new) and _shape(step) == tuple(shape[a] for a in kept):
        return values
    sizes = (graph.rows if size == TRACED_ROWS else integers([size]) for size in shape)
    return graph.node("Expand", values, graph.node("Concat", *sizes, axis=0))


def _stack(graph: Graph, step: JaxprEqn, *parts: Operand) -> str:
    axis = step.params["axis"]
    raised = (graph.node("Unsqueeze", part, integers([axis])) for part in parts)
    return graph.node("Concat", *raised, axis=axis)


def _shape(step: JaxprEqn) -> tuple[int, ...]:
    return tuple(step.invars[0].aval.shape)  # type: ignore[attr-defined]


_RULES: dict[str, Callable[..., Operand]] = {
    "broadcast_in_dim": _broadcast,
    "concatenate": lambda g, step, *parts: g.node("Concat", *parts, axis=step.params["dimension"]),
    "convert_element_type": lambda g, step, x: g.cast(x, step.params["new_dtype"]),
    "dot_general": _product,
    "integer_pow": _power,
    "log1p": lambda g, _, x: g.node("Log", g.node("Add", x, _ONE)),
    "max": _maximum,
    "ne": lambda g, _, a, b: g.node("Not", g.node("Equal", a, b)),
    "reduce_sum": lambda g, step, x: g.node(
        "ReduceSum", x, integers(step.params["axes"]), keepdims=0
    ),
    "select_n": lambda g, _, which, no, yes: g.node("Where", which, yes, no),
    "slice": _slice,
    "square": lambda g, _, x: g.node("Mul", x, x),
    "squeeze": lambda g, step, x: g.node("Squeeze", x, integers(step.params["dimensions"])),
    "stack": _stack,
}
