"""What each release stored, and what it answered about that."""

import json
from pathlib import Path

RELEASES = sorted((Path(__file__).parents[1] / "data").glob("release-*"))


def holds(now, then):
    """A later release may add to a reply."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def assert_it_is_whole(api, release):
    for path, reply in json.loads((release / "replies.json").read_text(encoding="utf-8")).items():
        if path == "config":  # a bank stores only its own settings, and a default may change
            reply.pop("config", None)
        if path.startswith("entities/") and release.name == "release-1":  # it counted invalidated memories
            del reply["mention_count"]
        assert holds(api.get(path), reply), path
    assert "Ghent" in api.recall("Where does Ana live?")["results"][0]["text"]
    assert "Porto" in api.recall("Where does Ana live?", as_of="2025-02-01")["results"][0]["text"]
    assert "花生" in api.recall("李雷对什么过敏？")["results"][0]["text"]
    if release.name not in ("release-1", "release-2"):  # the profile's edits and a request to forget
        bo, cy = (api.context(tags=[f"user:{name}"])["text"] for name in ("bo", "cy"))
        assert "vegetarian" in bo and "jazz" not in bo
        assert "bicycle" in cy and "pregnant" not in cy
