"""Real django-q2 workers, killed for real."""

import sys
import threading

import pytest

from memory.models import Worker
from tests.support.client import eventually
from tests.support.processes import Running, have_ended
from tests.support.scripted import restate

AS_ANOTHER_HOST = """
import os, pathlib, sys
pathlib.Path("sitecustomize.py").write_text("import socket; socket.gethostname = lambda: 'another-host'")
os.environ["PYTHONPATH"] = os.pathsep.join([os.getcwd(), *sys.path[1:]])
os.execv(sys.argv[1], sys.argv[1:])
"""


def test_a_killed_workers_job_is_finished_by_another_host_with_no_duplicates(api, llm, tmp_path):
    reached, killed = threading.Event(), threading.Event()

    def script(data):
        if data["passages"][0]["text"] == "Two." and not killed.is_set():
            reached.set()
            killed.wait(120)
        return restate(data)

    llm.script = script
    settings = {"llm_base_url": llm.url, "llm_model": "scripted", "llm_concurrency": 1}
    api.configure(enable_observations=False)
    operation = api.retain_later("One.", "Two.", "Three.")
    with Running(tmp_path, "worker", **settings) as first:
        assert reached.wait(120)
        workers = first.descendants()
        first.process.kill()
        eventually(lambda: have_ended(workers))
        killed.set()
    with Running(tmp_path, "worker", prefix=[sys.executable, "-c", AS_ANOTHER_HOST], **settings):
        eventually(lambda: api.operation(operation)["status"] == "completed")
        assert Worker.objects.filter(name__startswith="another-host:").exists()
    assert [memory["text"] for memory in api.memories()] == ["Fact: One.", "Fact: Two.", "Fact: Three."]
    assert len(api.memories("origin=passage")) == 3
    assert llm.passages == ["One.", "Two.", "Two.", "Three."]


@pytest.mark.long
def test_a_cluster_that_stalls_is_replaced(api, tmp_path):
    Worker.objects.all().delete()
    with Running(tmp_path, "worker") as running:
        eventually(Worker.objects.exists)
        stalled = running.descendants()
        for process in stalled:
            process.suspend()
        operation = api.retain_later("One.")
        eventually(lambda: api.operation(operation)["status"] == "completed")
        assert have_ended(stalled)
