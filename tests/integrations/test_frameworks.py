"""Hindsight's published packages, unchanged, under the set-up that docs/hindsight.md gives."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.scripted import Scripted, completion

HERE = Path(__file__).parent
PYTHON = HERE.parents[1] / ".venv/integrations/bin/python"
OFFLINE = {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}


class Echo(Scripted):
    """The agent's own model, which answers with what it was told before the user's message."""

    def respond(self, request):
        return completion(" ".join(message["content"] for message in request["messages"][:-1]) or "Noted.")


@pytest.mark.parametrize("framework", ["langgraph", "pydantic_ai", "openai_agents", "litellm"])
def test_a_new_users_first_turn_works_and_the_second_remembers_it(api, configure, request, framework):
    configure(unknown_bank_is_empty=True, reflect_without_llm=True)
    with Echo() as model:
        command = [PYTHON, HERE / "turns.py", framework, api.url, api.key, model.url, "no-llm", "with-llm"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=OFFLINE
        ) as agent:
            for bank in ("no-llm", "with-llm"):
                if bank == "with-llm":
                    request.getfixturevalue("mind")
                print(file=agent.stdin, flush=True)
                printed = next(line for line in agent.stdout if line.startswith("turns:"))
                first, second = json.loads(printed.removeprefix("turns:"))
                assert "shellfish" not in str(first) and "error" not in str(first).lower(), first
                assert [name for name in second if "shellfish" not in second[name]] in (
                    [],
                    ["hindsight_retain"],
                ), second
                assert bool(api.but(bank=bank).memories("origin=fact")) == (bank == "with-llm")
