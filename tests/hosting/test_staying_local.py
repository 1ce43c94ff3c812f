"""Nothing leaves the machine that the operator did not set up."""

import subprocess
import sys

import pytest
from django.conf import settings
from huggingface_hub import constants

from memory import telemetry
from memory.providers import export, local
from memory.providers.model_files import WEIGHTS, files_of
from memory.providers.tokenising import SENTENCEPIECE
from tests.support.client import eventually
from tests.support.processes import Serving, run
from tests.support.watching import Watched

EMBEDDER, RERANKER = settings.BACKSTORY.embedding_model, settings.BACKSTORY.reranker_model
AMBIENT = {
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: ambient\nauthorization: Bearer ambient\nContent-Type: text/ambient",
    **{f"OPENAI_{name}": "ambient" for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID")},
    "OPENAI_LOG": "debug",
}


@pytest.fixture
def home(database, monkeypatch, tmp_path):
    """Gives new processes an empty home, the downloaded models, and none of this process's opt-outs."""
    (home := tmp_path / "home").mkdir()
    for name in (*telemetry.OPT_OUTS, "XDG_CACHE_HOME", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    monkeypatch.setenv("BACKSTORY_CACHE_DIR", str(settings.BACKSTORY.cache_dir))
    return home


@pytest.fixture
def watched(home, monkeypatch, tmp_path):
    return Watched(monkeypatch, tmp_path)


def use_both_models(serving):
    serving.wait_until()
    api = serving.api
    operation = api.retain_later("The heron came back.")
    eventually(lambda: api.operation(operation)["status"] == "completed")
    eventually(lambda: api.recall("heron", rerank=True)["results"][0]["scores"]["reranker"], seconds=300)
    assert api.get("stats")["pending_embeddings"] == 0


def test_a_server_whose_models_are_cached_opens_no_outside_connection(api, watched, home, tmp_path):
    (page := tmp_path / "page.html").write_text("<html><body><p>An otter swam past.</p></body></html>")
    with Serving(tmp_path) as serving:
        use_both_models(serving)
        assert run(tmp_path, "retain", page, "--bank", "notes").returncode == 0
        assert run(tmp_path, "doctor").returncode == 0
    assert watched.outside_hosts() == []
    # onnxruntime reports from native code, which cannot be watched. It writes a device id here first.
    assert list(home.rglob("Microsoft")) == []


def test_it_starts_offline_from_the_downloads_alone(api, watched, monkeypatch, tmp_path):
    for kind, name in (("embedder", EMBEDDER), ("reranker", RERANKER)):
        assert export.is_supported(kind, name)  # which downloads its small files
        for file in (SENTENCEPIECE, WEIGHTS):
            files_of(name).fetch(file)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with Serving(tmp_path, cache_dir=tmp_path / "no exports") as serving:
        use_both_models(serving)
    assert watched.outside_hosts() == []


@pytest.mark.long
def test_a_model_on_pytorch_asks_the_hub_only_once(api, configure, tmp_path, request):
    configure(model_runtime="torch")
    local.load("embedder", EMBEDDER)
    watched = request.getfixturevalue("watched")
    stored = run(tmp_path, "retain", "--text", "The heron came back.", model_runtime="torch")
    assert stored.returncode == 0, stored.stderr
    assert api.but(bank="default").get("stats")["pending_embeddings"] == 0
    assert watched.outside_hosts() == []


@pytest.mark.parametrize("entry", ["backstory.cli", "backstory.asgi", "memory.providers.export"])
def test_each_entry_point_opts_out_before_a_library_is_imported(home, entry):
    script = f"""
import os, sys
def check(event, arguments):
    if event == "import" and arguments[0] in ("onnxruntime", "huggingface_hub"):
        assert all(os.environ.get(name) == "1" for name in {telemetry.OPT_OUTS})
sys.addaudithook(check)
import {entry}, onnxruntime, huggingface_hub
"""
    subprocess.run([sys.executable, "-c", script], cwd=home, check=True)


def test_openai_variables_reach_neither_a_provider_nor_the_log(api, mind, endpoint, monkeypatch, tmp_path):
    for name, value in AMBIENT.items():
        monkeypatch.setenv(name, value)
    given = {"llm_base_url": mind.url, "llm_model": "scripted", "llm_api_key": "ours"}
    given |= {"embedding_base_url": endpoint.url, "embedding_model": "remote-model"}
    stored = run(tmp_path, "retain", "--text", "The heron came back.", **given)
    assert stored.returncode == 0 and "openai" not in stored.stderr, stored.stderr
    assert {headers["Authorization"] for headers in mind.headers} == {"Bearer ours"}
    assert {headers["Authorization"] for headers in endpoint.headers} == {"Bearer none"}
    for headers in (*mind.headers, *endpoint.headers):
        assert "ambient" not in str(headers) and "X-Stainless-OS" not in headers


def test_the_watch_notes_and_refuses_an_attempt(watched):
    script = "import sys; sys.audit('socket.getaddrinfo', 'hub.invalid', 443, 0, 0, 0)"  # only the event
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 1
    assert watched.outside_hosts() == ["hub.invalid"]
