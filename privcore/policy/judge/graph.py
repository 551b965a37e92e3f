"""Build a BERT or DeBERTa encoder as an 8-bit ONNX graph, from a checkpoint and an adapter.

A graph reads one text at a time, so a score does not depend on what else is being read.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from privcore.policy.judge.positions import HEADS, LAYERS, Array, Weights, position_vectors

_RUNTIME = "com.microsoft"
_MOST_WEIGHT = 63  # Seven bits, or sums of products overflow on processors without VNNI.


def build_graph(base: Weights, adapter: Weights, layers: int = LAYERS) -> bytes:
    """From the embeddings' `states` to those after `layers`.

    DeBERTa also takes `positions` and `position_index` (see `relative_positions`), and its last
    layer gives only the first token's state.
    """
    graph = _Graph(base, adapter)
    states = graph.norm("states", "embeddings")
    for layer in range(layers):
        states = graph.layer(states, f"encoder.layer.{layer}", last=layer == LAYERS - 1)
    inputs = [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["tokens", graph.width])]
    if graph.relative:
        inputs += [
            helper.make_tensor_value_info("positions", TensorProto.INT64, ["positions"]),
            helper.make_tensor_value_info(
                "position_index", TensorProto.INT64, [HEADS, "tokens", "tokens"]
            ),
        ]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=9,
    )
    return bytes(model.SerializeToString())


class _Graph:
    def __init__(self, base: Weights, adapter: Weights) -> None:
        self.base, self.adapter = base, adapter
        self.relative = "encoder.rel_embeddings.weight" in base
        self.width = len(base["embeddings.LayerNorm.bias"])
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | Array | list[int], **attributes: Any) -> str:
        names = [own if isinstance(own, str) else self._constant(own) for own in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return f"n{len(self.nodes) - 1}"

    def _constant(self, value: Array | list[int]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else value
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def norm(self, states: str, name: str) -> str:
        scale, bias = (self.base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = 1e-7 if self.relative else 1e-12
        return self.op("LayerNormalization", states, scale, bias, epsilon=epsilon)

    def linear(self, states: str, name: str) -> str:
        """A few channels and tokens are far larger than the rest, and would take all eight bits.

        So the adapter's `balance` moves the channels' size into the weights (SmoothQuant), and each
        token is scaled by itself.
        """
        weight, balance = self.base[f"{name}.weight"], self.adapter[f"{name}.balance"]
        if f"{name}.up" in self.adapter:
            weight = weight + self.adapter[f"{name}.up"] @ self.adapter[f"{name}.down"]
        weight = weight * balance
        step = abs(weight).max(1) / _MOST_WEIGHT
        whole = np.round(weight.T / step).astype(np.int8)
        states = self.op("Mul", states, 1 / balance)
        size = self.op("ReduceMax", self.op("Abs", states), [1])
        product = self.op(
            "DynamicQuantizeMatMul", self.op("Div", states, size), whole, step, domain=_RUNTIME
        )
        return self.op("Add", self.op("Mul", product, size), self.base[f"{name}.bias"])

    def layer(self, states: str, name: str, *, last: bool) -> str:
        first_only = last and self.relative
        asking = self.op("Slice", states, [0], [1], [0]) if first_only else states
        heard = self.linear(
            self._attention(asking, states, f"{name}.attention.self", first_only),
            f"{name}.attention.output.dense",
        )
        states = self.norm(self.op("Add", asking, heard), f"{name}.attention.output")
        inner = self.op("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=_RUNTIME)
        outer = self.linear(inner, f"{name}.output.dense")
        return self.norm(self.op("Add", states, outer), f"{name}.output")

    def _attention(self, asking: str, states: str, name: str, first_only: bool) -> str:
        def by_head(source: str, part: str) -> str:
            split = self.op("Reshape", self.linear(source, f"{name}.{part}"), [0, HEADS, -1])
            return self.op("Transpose", split, perm=[1, 0, 2])

        def flipped(matrices: str) -> str:
            return self.op("Transpose", matrices, perm=[0, 2, 1])

        def by_position(vectors: str, part: str, index: str) -> str:
            rows = position_vectors(self.base, f"{name}.{part}").transpose(2, 0, 1)
            used = self.op("Transpose", self.op("Gather", rows, "positions"), perm=[1, 2, 0])
            return self.op("GatherElements", self.op("MatMul", vectors, used), index, axis=2)

        query, key = by_head(asking, "query"), by_head(states, "key")
        scores = self.op("MatMul", query, flipped(key))
        if self.relative:
            index = "position_index"
            index = self.op("Slice", index, [0], [1], [1]) if first_only else index
            scores = self.op("Add", scores, by_position(query, "key", index))
            scores = self.op("Add", scores, flipped(by_position(key, "query", flipped(index))))
        scale = np.array((self.width / HEADS * (3 if self.relative else 1)) ** -0.5, np.float32)
        shares = self.op("Softmax", self.op("Mul", scores, scale))
        mixed = self.op("MatMul", shares, by_head(states, "value"))
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [0, -1])
