"""A BERT-like model's safetensors as an ONNX graph with 8-bit weights, made without PyTorch.

Many publishers ship no ONNX file, and those who do mostly ship floats: four times the size, and slower.
"""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_LARGEST_WEIGHT = 63  # with all 8 bits, sums saturate on processors that lack VNNI
_ROWS_AT_ONCE = 8192


def can_convert(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def convert(weights_path: str, config: Mapping[str, Any], target: str, *, classifies: bool) -> None:
    """The graph takes one text at a time, so it needs no attention mask."""
    graph = _Graph(load_file(weights_path), config)
    states = graph.embeddings()
    for layer in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{layer}")
    onnx.save_model(
        graph.finish(graph.classifier(states) if classifies else states),
        target,
        save_as_external_data=True,  # which the runtime maps, so that only the words in use are read
        location=f"{os.path.basename(target)}.data",
    )


def _quantized(matrix: NDArray[Any], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and each row's scale."""
    scales = np.maximum(np.maximum(matrix.max(1), -matrix.min(1)).astype(np.float32), 1e-12) / largest
    numbers = np.empty(matrix.shape, np.int8)
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        numbers[rows] = np.rint(matrix[rows] / scales[rows, None])
    return numbers, scales


class _Graph:
    """Its methods add nodes, and take and return the names of values."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], config: Mapping[str, Any]) -> None:
        self._weights = {k.removeprefix("bert.").removeprefix("roberta."): v for k, v in weights.items()}
        self._config = config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name

    def _floats(self, name: str, first_row: int = 0) -> str:
        return self._constant(self._weights[name][first_row:].astype(np.float32))

    def _linear(self, states: str, name: str) -> str:
        numbers, scales = _quantized(self._weights[f"{name}.weight"], _LARGEST_WEIGHT)
        inputs = (self._constant(numbers.T), self._constant(scales), "", self._floats(f"{name}.bias"))
        return self._node("DynamicQuantizeMatMul", states, *inputs, domain=_RUNTIME)

    def _normalized_sum(self, first: str, second: str, name: str) -> str:
        inputs = (self._floats(f"{name}.LayerNorm.weight"), self._floats(f"{name}.LayerNorm.bias"))
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        return self._node("LayerNormalization", self._node("Add", first, second), *inputs, epsilon=epsilon)

    def embeddings(self) -> str:
        numbers, scales = _quantized(self._weights["embeddings.word_embeddings.weight"], 127)
        words = self._node(
            "Mul",
            self._node(
                "Cast", self._node("Gather", self._constant(numbers), "input_ids"), to=TensorProto.FLOAT
            ),
            self._node("Gather", self._constant(scales[:, None]), "input_ids"),
        )
        kinds = self._node(
            "Gather", self._floats("embeddings.token_type_embeddings.weight"), "token_type_ids"
        )
        # RoBERTa counts positions from just after its padding token's id.
        first = 0 if self._config["model_type"] == "bert" else self._config.get("pad_token_id", 1) + 1
        positions = self._node(
            "Slice",
            self._floats("embeddings.position_embeddings.weight", first),
            self._constant(np.zeros(1, np.int64)),
            self._node("Shape", "input_ids", start=1),
        )
        return self._normalized_sum(self._node("Add", words, kinds), positions, "embeddings")

    def layer(self, states: str, name: str) -> str:
        parts = [self._linear(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *parts, num_heads=heads, domain=_RUNTIME)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        states = self._normalized_sum(states, attended, f"{name}.attention.output")
        widened = self._node("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._normalized_sum(states, self._linear(widened, f"{name}.output.dense"), f"{name}.output")

    def classifier(self, states: str) -> str:
        is_bert = self._config["model_type"] == "bert"
        dense, last = (
            ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
        )
        first_token = self._node("Gather", states, self._constant(np.array(0, np.int64)), axis=1)
        return self._linear(self._node("Tanh", self._linear(first_token, dense)), last)

    def finish(self, output: str) -> onnx.ModelProto:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "token_type_ids")
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        return helper.make_model(
            helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
            ir_version=8,
        )
