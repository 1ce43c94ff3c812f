"""Turns a model of the XLM-RoBERTa family into an int8 ONNX file, without PyTorch.

It is a program of its own, so that no server holds the float model.
"""

import json
import logging
import shutil
import sys
import warnings
from pathlib import Path

import onnx
import onnxruntime
from safetensors.numpy import load_file

from memory.providers.model_files import WEIGHTS, ModelFiles, files_of
from memory.providers.onnx_model import EXTERNAL_WEIGHTS, GRAPH, LONGEST_INPUT, MANIFEST, OnnxModel
from memory.providers.probes import PAIRS, PROBES, agreement
from memory.providers.tokenising import SENTENCEPIECE
from memory.providers.xlm_roberta import FIRST_POSITION, GraphWriter

FAMILY = {"model_type": "xlm-roberta", "hidden_act": "gelu", "position_embedding_type": "absolute"}
VOCABULARY = 250_002


def is_supported(kind: str, name: str) -> bool:
    files = files_of(name)
    config = files.read_json("config.json")
    if any(config.get(key) != value for key, value in (FAMILY | {"vocab_size": VOCABULARY}).items()):
        return False
    if kind == "reranker":
        has_usual_head = config.get("architectures") == ["XLMRobertaForSequenceClassification"]
    else:
        has_usual_head = gives_its_first_vector(files)
    return has_usual_head and all(file in files.names for file in (SENTENCEPIECE, WEIGHTS))


def gives_its_first_vector(files: ModelFiles) -> bool:
    modules = [module["type"].rpartition(".")[2] for module in files.read_json("modules.json")]
    pooling = files.read_json("1_Pooling/config.json")
    modes = [key for key, value in pooling.items() if key.startswith("pooling_mode") and value]
    return (
        modules in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        and modes == ["pooling_mode_cls_token"]
        and not files.read_json("sentence_bert_config.json").get("do_lower_case")
    )


def export(kind: str, name: str, folder: Path) -> None:
    files, is_reranker = files_of(name), kind == "reranker"
    config = files.read_json("config.json")
    longest = files.read_json("sentence_bert_config.json").get("max_seq_length") or LONGEST_INPUT
    prompts = files.read_json("config_sentence_transformers.json").get("prompts", {})
    shutil.copyfile(files.fetch(SENTENCEPIECE), folder / SENTENCEPIECE)
    weights = load_file(files.fetch(WEIGHTS))
    graph = GraphWriter(config, weights, as_int8=True).model(is_reranker)
    # Weights in a file of their own are mapped, so processes share them and read only the words they meet.
    # The table of words and its scales come first in it, where the model that reads sentences finds them.
    onnx.save_model(graph, folder / GRAPH, save_as_external_data=True, location=EXTERNAL_WEIGHTS)
    manifest = {
        "model": name,
        "longest_input": min(longest, LONGEST_INPUT, config["max_position_embeddings"] - FIRST_POSITION),
        "query_prompt": prompts.get("query") or "",
        "passage_prompt": prompts.get("document") or prompts.get("passage") or "",
    }
    (folder / MANIFEST).write_text(json.dumps(manifest))

    model, probes = OnnxModel(folder, threads=1), PAIRS if is_reranker else PROBES
    rough = model.run(probes)
    exact = GraphWriter(config, weights, as_int8=False).model(is_reranker)
    model.session = onnxruntime.InferenceSession(exact.SerializeToString(), None, ["CPUExecutionProvider"])
    manifest["agreement"] = agreement(kind, model.run(probes), rough)
    (folder / MANIFEST).write_text(json.dumps(manifest))


def main(kind: str, name: str, folder: str) -> None:
    """Leaves the folder empty for a model of another family."""
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        if is_supported(kind, name):
            export(kind, name, Path(folder))
    except Exception as error:
        Path(folder, "error").write_text(str(error).strip().split("\n")[0])
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
