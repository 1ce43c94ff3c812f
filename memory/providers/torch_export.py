"""Exports any sentence-transformers model by tracing it on PyTorch, and checks that the two agree."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer

from memory.providers.onnx_model import GRAPH, LONGEST_INPUT, MANIFEST, OnnxModel
from memory.providers.probes import PAIRS, PROBES, agreement
from memory.providers.tokenising import TOKENIZER


class Graph(torch.nn.Module):
    """A model's whole pipeline, pooling included, as a function of tensors."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any = None) -> Any:
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if token_type_ids is not None:
            inputs["token_type_ids"] = token_type_ids
        if isinstance(self.model, CrossEncoder):
            return self.model.model(**inputs).logits
        return self.model(inputs)["sentence_embedding"]


def export(kind: str, name: str, folder: Path) -> None:
    options = {"device": "cpu", "model_kwargs": {"attn_implementation": "eager", "dtype": torch.float32}}
    model = (CrossEncoder if kind == "reranker" else SentenceTransformer)(name, **options).eval()
    manifest = {"model": name, "agreement": 0.0}
    try:
        with first_token_only(model):
            manifest |= write_graph(model, folder)
        (folder / MANIFEST).write_text(json.dumps(manifest))
        rough = OnnxModel(folder, threads=1).run(PAIRS if kind == "reranker" else PROBES)
        manifest["agreement"] = agreement(kind, exact_output(model), rough)
    except Exception as error:
        print(f"{name} cannot be exported, and will run on PyTorch: {error}", file=sys.stderr)
    (folder / MANIFEST).write_text(json.dumps(manifest))


@contextmanager
def first_token_only(model: Any) -> Iterator[None]:
    """Trims the last layer's work to the first token, if the model uses only that token's vector."""
    names = ("BertLayer", "RobertaLayer", "XLMRobertaLayer")
    layers = [module for module in model.modules() if type(module).__name__ in names]
    pools = [module.pooling_mode for module in model.modules() if type(module).__name__ == "Pooling"]
    if not layers or not (isinstance(model, CrossEncoder) or pools in (["cls"], [("cls",)])):
        yield
        return
    with layers[-1].attention.register_forward_hook(lambda _, __, output: (output[0][:, :1], *output[1:])):
        yield


def write_graph(model: Any, folder: Path) -> dict[str, Any]:
    tokenizer = model.tokenizer
    sample = tokenizer(list(PROBES), padding=True, return_tensors="pt")
    names = [name for name in ("input_ids", "attention_mask", "token_type_ids") if name in sample]
    floats = folder / "float"
    floats.mkdir()
    torch.onnx.export(
        Graph(model).eval(),
        tuple(sample[name] for name in names),
        str(floats / GRAPH),
        input_names=names,
        output_names=["output"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names} | {"output": {0: "batch"}},
        dynamo=False,
        opset_version=17,
    )
    # Seven-bit weights, since full ones overflow on processors without VNNI.
    quantize_dynamic(
        floats / GRAPH, folder / GRAPH, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
    )
    for file in floats.iterdir():
        file.unlink()
    floats.rmdir()
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    prompts = getattr(model, "prompts", {})
    return {
        "longest_input": min(model.max_seq_length or LONGEST_INPUT, LONGEST_INPUT),
        "pad_id": tokenizer.pad_token_id,
        "query_prompt": prompts.get("query") or "",
        "passage_prompt": prompts.get("document") or prompts.get("passage") or "",
    }


def exact_output(model: Any) -> Any:
    if isinstance(model, CrossEncoder):
        return model.predict(PAIRS, activation_fn=torch.nn.Identity(), show_progress_bar=False)
    return model.encode(list(PROBES), prompt="", show_progress_bar=False)
