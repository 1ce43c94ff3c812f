"""Agent frameworks: through Hindsight's packages as docs/hindsight.md says, and through our own recipes."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.scripted import Scripted, completion

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PYTHON, RECIPES = ROOT / ".venv/integrations/bin/python", ROOT / "docs/frameworks.md"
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


@pytest.mark.parametrize(
    "recipe", re.findall(r"```python\n(.*?)```", RECIPES.read_text(), re.S), ids=range(3)
)
def test_a_recipe_with_our_client_remembers_its_first_run_in_its_second(api, recipe):
    with Echo() as model:
        variables = {
            "PYTHONPATH": str(ROOT / "client/python"),
            "BACKSTORY_URL": api.url,
            "BACKSTORY_API_KEY": api.key,
            "OPENAI_BASE_URL": model.url,
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
        } | dict.fromkeys(["OPENAI_API_KEY", "OPENAI_MODEL"], "m")
        for said in ("I'm allergic to shellfish.", "What shall I cook?"):
            ran = subprocess.run(
                [PYTHON, "-c", recipe], input=said, env=variables, capture_output=True, text=True
            )
            assert ran.returncode == 0, ran.stderr
            assert ("shellfish" in str(model.requests[-1]["messages"][:-1])) == ("cook" in said)
