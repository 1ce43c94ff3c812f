"""Turns a sentence-transformers model into an int8 ONNX file, and checks that the two agree.

It runs as a program of its own, so that a server never holds PyTorch in memory.
"""

import json
import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer

from memory.providers.onnx_model import GRAPH, MANIFEST, TOKENIZER, OnnxModel
from memory.providers.probes import PROBES

LONGEST_INPUT = 512
PAIRS = [(question, text) for question in PROBES[:4] for text in PROBES]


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
        manifest["agreement"] = agreement(model, OnnxModel(folder, threads=1))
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


def agreement(model: Any, exported: OnnxModel) -> float:
    """Returns how closely an export matches its model.

    For a reranker that is the correlation of their scores, and for an embedder the mean cosine of their
    vectors.
    """
    if isinstance(model, CrossEncoder):
        exact = model.predict(PAIRS, activation_fn=torch.nn.Identity(), show_progress_bar=False)
        return float(np.corrcoef(exact, exported.run(PAIRS)[:, 0])[0, 1])
    exact = model.encode(list(PROBES), prompt="", normalize_embeddings=True, show_progress_bar=False)
    rough = exported.run(PROBES)
    return float(np.mean(np.sum(exact * rough, axis=1) / np.linalg.norm(rough, axis=1)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        export(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except Exception as error:
        Path(sys.argv[3], "error").write_text(str(error).strip().split("\n")[0])
        sys.exit(1)
