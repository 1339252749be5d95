"""Follow a function of rows with JAX, and write down each step as ONNX."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from jax.extend.core import ClosedJaxpr, JaxprEqn, Literal

from leakcast.surrogate.perceptron import Array
from leakcast.surrogate.portable.graph import INPUT, TRACED_ROWS, Graph, Operand
from leakcast.surrogate.portable.operators import translated


def traced(function: Callable[[Array], Array], columns: int) -> Any:
    """The ONNX model of a function from (rows, columns) to (rows, targets), both float32."""
    rows = jax.ShapeDtypeStruct((TRACED_ROWS, columns), np.float32)
    program, graph = jax.make_jaxpr(function)(rows), Graph()
    result = _followed(graph, program, [INPUT])
    return graph.model(result, columns, program.out_avals[0].shape[1])


def _followed(graph: Graph, program: ClosedJaxpr, arguments: Sequence[Operand]) -> Operand:
    code = program.jaxpr
    known: dict[Any, Operand] = dict(zip(code.invars, arguments, strict=True))
    known |= dict(zip(code.constvars, map(np.asarray, program.consts), strict=True))

    def read(atom: Any) -> Operand:
        is_literal = isinstance(atom, Literal)
        return np.asarray(atom.val, atom.aval.dtype) if is_literal else known[atom]

    for step in code.eqns:
        (output,) = step.outvars
        known[output] = _taken(graph, step, list(map(read, step.invars)))
    return read(code.outvars[0])


def _taken(graph: Graph, step: JaxprEqn, operands: list[Operand]) -> Operand:
    if inner := step.params.get("jaxpr") or step.params.get("call_jaxpr"):
        return _followed(graph, inner, operands)
    is_sized = TRACED_ROWS not in step.params.get("shape", ())
    if is_sized and not any(isinstance(operand, str) for operand in operands):
        return np.asarray(step.primitive.bind(*operands, **step.params))  # no row is involved
    return translated(graph, step, operands)
