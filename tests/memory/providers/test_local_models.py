import numpy as np
import pytest
from django.conf import settings

from memory.providers import local
from memory.providers.embedding import unit_length
from memory.providers.probes import PAIRS, agreement

EMBEDDER, RERANKER = settings.BACKSTORY.embedding_model, settings.BACKSTORY.reranker_model
TEXTS = ["Ana: We drove  to the coast on Sunday.\n", "张伟对花生过敏。", "word " * 600, "Ｃａｆé ½ 🦩 x_y(1)"]


def on_both_runtimes(configure, kind, name):
    for runtime in ("torch", "onnx"):
        configure(model_runtime=runtime)
        yield local.load(kind, name)


def test_the_default_embedder_gives_what_sentence_transformers_gives(configure):
    exact, exported = on_both_runtimes(configure, "embedder", EMBEDDER)
    expected = exact.model.tokenizer([text.strip() for text in TEXTS], truncation=True)["input_ids"]
    assert [exported.tokeniser.encode(text) for text in TEXTS] == expected
    assert np.sum(unit_length(exact.run(TEXTS)) * unit_length(exported.run(TEXTS)), axis=1).min() > 0.97
    assert exported.tokeniser.encode("a </s> b").count(exported.tokeniser.END) == 1


@pytest.mark.long
def test_the_default_reranker_gives_what_sentence_transformers_gives(configure):
    exact, exported = on_both_runtimes(configure, "reranker", RERANKER)
    for pair in (("Who?", "word " * 600), ("why " * 600, "Yes."), ("why " * 600, "word " * 600), PAIRS[1]):
        expected = exact.model.tokenizer(*map(str.strip, pair), truncation=True)["input_ids"]
        assert exported.tokeniser.encode(pair) == expected
    assert agreement("reranker", exact.run(PAIRS), exported.run(PAIRS)) > 0.98


@pytest.mark.long
def test_a_model_of_another_family_runs_on_pytorch():
    model = local.load("embedder", "sentence-transformers/all-MiniLM-L6-v2")
    heron, bird, invoice = unit_length(model.run(["A heron.", "A wading bird.", "An invoice."]))
    assert heron @ bird > heron @ invoice


def test_a_local_model_that_cannot_load_degrades_recall(api, configure, tmp_path):
    configure(embedding_model=str(tmp_path), model_runtime="torch")
    api.retain("The heron came back.")
    reply = api.recall("heron")
    assert len(reply["results"]) == 1 and "did not load" in reply["warnings"][0]
