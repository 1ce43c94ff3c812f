"""The wheel with no extra, which `make test` installs in an environment of its own."""

import os
import pty
import re
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from backstory.hosting.postgres import EmbeddedPostgres
from tests.support.client import Client, eventually
from tests.support.databases import new_database
from tests.support.processes import environment

LIGHT = Path(__file__).parents[2] / ".venv/light"


def test_it_has_no_pytorch_and_no_cuda():
    names = [path.name.lower() for path in LIGHT.glob("lib/*/site-packages/*.dist-info")]
    assert [name for name in names if name.startswith("backstory-")]
    assert not [name for name in names if name.startswith(("torch", "nvidia", "cuda", "sentence_t"))]


def test_in_a_terminal_it_ends_on_the_key_gives_a_block_and_says_what_another_model_needs(database, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    screen, terminal = pty.openpty()
    os.set_blocking(screen, False)
    shown = bytearray()

    def read():
        with suppress(BlockingIOError):
            shown.extend(os.read(screen, 1 << 16))
        return shown.decode(errors="replace")

    with new_database(EmbeddedPostgres(settings.BACKSTORY.data_dir)) as conninfo:
        given = {
            "database_url": conninfo,
            "api_key": None,
            "log_level": None,
            "web_processes": 1,
            "workers": 1,
        }
        given["reranker_model"] = "cross-encoder/ms-marco-MiniLM-L6-v2"
        command = [LIGHT / "bin/backstory", "serve", "--port", str(port)]
        options = {"cwd": tmp_path, "env": environment(given), "stdout": terminal, "stderr": terminal}
        with subprocess.Popen(command, **options) as server:
            try:
                eventually(lambda: "Shown only once" in read() or server.poll() is not None, seconds=300)
                api = Client(f"http://127.0.0.1:{port}", re.search(r"API key  (\S+)", read())[1], "ana")
                api.chat("2026-01-01", "I'm allergic to shellfish.")
                assert "shellfish" in api.context(query="What shall I cook?")["text"]
                assert "[torch]" in read().partition("Going on without the reranker")[2]
                assert read().strip().endswith("`backstory changepassword`.")
            finally:
                server.terminate()
    os.close(screen)
    os.close(terminal)
