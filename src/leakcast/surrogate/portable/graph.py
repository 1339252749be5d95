"""An ONNX graph as it is built up."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from leakcast.extras import extra

OPSET, IR_VERSION = 21, 10  # the onnx package's own defaults are newer than most runtimes read
INPUT, OUTPUT = "features", "targets"
ROWS = "rows"  # the name of the one dimension that is left open
TRACED_ROWS = 1_000_003  # stands for that dimension in a trace; no other axis is so long

Operand = str | np.ndarray  # a node's output by name, or a constant


class Graph:
    def __init__(self) -> None:
        self._onnx = extra("onnx", "study")
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, operator: str, *operands: Operand, **attributes: object) -> str:
        """Add an operator, and give its output's name."""
        inputs, name = list(map(self._named, operands)), f"{operator.lower()}_{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(operator, inputs, [name], **attributes))
        return name

    def cast(self, operand: Operand, dtype: np.dtype[Any]) -> str:
        return self.node("Cast", operand, to=self._onnx.helper.np_dtype_to_tensor_dtype(dtype))

    @cached_property
    def rows(self) -> str:
        """How many there are, as a list of one number."""
        return self.node("Shape", INPUT, end=1)

    def model(self, result: Operand, columns: int, targets: int) -> Any:
        helper = self._onnx.helper
        last = helper.make_node("Identity", [self._named(result)], [OUTPUT])
        inputs, outputs = (
            [helper.make_tensor_value_info(name, self._onnx.TensorProto.FLOAT, [ROWS, width])]
            for name, width in ((INPUT, columns), (OUTPUT, targets))
        )
        graph = helper.make_graph([*self._nodes, last], "model", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)

    def _named(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        name = f"constant_{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(operand, name))
        return name


def integers(values: Iterable[int]) -> np.ndarray:
    return np.array(values, np.int64)
