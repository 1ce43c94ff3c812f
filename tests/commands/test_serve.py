import re
import shlex
import signal
import socket

from backstory.hosting.postgres import EmbeddedPostgres
from tests.support.client import eventually
from tests.support.processes import Serving, have_ended, run
from tests.support.scripted import Raw


def test_a_first_run_serves_survives_every_kill_and_stops_cleanly(database, tmp_path):
    data = tmp_path / ("a long folder's name " * 4) / "数据"  # too long for a socket's path
    postgres = EmbeddedPostgres(data)
    with Serving(tmp_path, "--demo", data_dir=data, api_key=None, web_processes=None) as first:
        first.wait_until()
        printed = first.log.read_text()
        assert re.search(r"admin / \S{12,}", printed)
        api = first.api.but(key=re.search(r"bk_\w+", printed)[0])
        _, url, _, header, _, body = shlex.split(re.search(r"curl .*", printed)[0])
        tried = api.but(key=None).send("POST", url.removeprefix(api.url), body, dict([header.split(": ")]))
        assert "shellfish" in tried.json["results"][0]["text"]
        assert "花生" in api.but(bank="demo").found("张伟对什么过敏？")[0]

        operation = api.retain_later("The heron came back.")
        eventually(lambda: api.operation(operation)["status"] == "completed")
        assert run(tmp_path, "doctor", data_dir=data).returncode == 0

        old = postgres.postmaster()
        old.kill()
        eventually(
            lambda: postgres.postmaster() not in (None, old) and api.send("GET", "stats").status == 200
        )

        children = [child for child in first.descendants() if child != postgres.postmaster()]
        first.process.kill()
        eventually(lambda: have_ended(children))

    with Serving(tmp_path, data_dir=data, api_key=None) as second:
        second.wait_until()
        assert second.api.but(key=api.key).found("heron") == ["The heron came back."]
        assert "bk_" not in second.log.read_text()
        everything = [*second.descendants(), postgres.postmaster()]
        second.process.send_signal(signal.SIGTERM)
        assert second.process.wait(60) == 0
        eventually(lambda: have_ended(everything))
        assert "Traceback" not in second.log.read_text()


def test_it_starts_degraded_when_the_embedding_endpoint_is_down(api, endpoint, tmp_path):
    endpoint.failure = Raw(503)
    settings = {"embedding_base_url": endpoint.url, "reranker_model": "none"}
    with Serving(tmp_path, "--no-auth", **settings) as serving:
        serving.wait_until("degraded")
        anyone = serving.api.but(key=None)
        anyone.retain("The heron came back.")
        assert anyone.recall("heron")["results"][0]["text"] == "The heron came back."
        endpoint.failure = None
        serving.wait_until("healthy")
        eventually(lambda: anyone.get("stats")["pending_embeddings"] == 0)


def test_no_auth_is_refused_beyond_loopback(database, tmp_path):
    refused = run(tmp_path, "serve", "--no-auth", "--host", "0.0.0.0")
    assert refused.returncode == 1 and "loopback only" in refused.stderr


def test_a_port_in_use_is_named(database, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = run(tmp_path, "serve", "--port", str(taken.getsockname()[1]))
    assert refused.returncode == 1 and "--port" in refused.stderr
