"""The stories of benchmarks/stories, with model-written replies to the real prompts."""

import json
from pathlib import Path

import pytest

from benchmarks.story_checks import described, failures, load_stories, tell
from tests.support.client import work
from tests.support.scripted import completion

RECORDED = json.loads((Path(__file__).parents[1] / "data/story-replies.json").read_text(encoding="utf-8"))
MISSED = {"name-in-a-bio": 1}  # the model of sentences takes the user's job for pasted text
STALE = "The prompts have changed. Record new replies, as benchmarks/stories/README.md says."


def without_known(prompt):
    """Which earlier facts are nearest may differ between processors."""
    return prompt["instructions"], {name: value for name, value in prompt["data"].items() if name != "known"}


@pytest.mark.parametrize("story", load_stories(), ids=lambda story: story["name"])
def test_a_story_ends_in_its_timeline(api, mind, story):
    recorded = RECORDED[story["name"]]
    replies = (one["reply"] for one in recorded)
    mind.respond = lambda request: completion(next(replies, ""))
    tell(story, api.call, work)
    asked = [without_known(described(request["messages"])) for request in mind.requests]
    assert asked == list(map(without_known, recorded)), STALE
    missed = list(failures(story, api.call))
    assert len(missed) <= MISSED.get(story["name"], 0), missed
