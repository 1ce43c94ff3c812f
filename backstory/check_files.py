"""Reads a file of cases, each of which says what a context block must and must not contain."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from backstory.calls.checking import validated
from backstory.calls.checks import CaseInput
from backstory.calls.problems import InvalidInput
from memory.reading.folders import read_bytes
from memory.reading.text import Unreadable, decode

SUFFIXES = (".yaml", ".yml", ".json")
MAX_CASES = 10_000


class PlainLoader(yaml.SafeLoader):
    """Leaves `no`, `0123` and `2026-03-01` as they were typed. Each field then reads its own type."""

    yaml_implicit_resolvers: dict[Any, Any] = {
        first: [one for one in own if one[0].endswith(":null")]
        for first, own in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        return without_repeats(self.construct_pairs(node, deep=True))

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):  # a few nested ones can stand for gigabytes
            raise yaml.YAMLError(
                "Aliases such as *name are not read. Repeat the value, or if it is text, quote it."
            )
        return super().compose_node(parent, index)


def without_repeats(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    """Both formats would keep only the last of two keys, and the case would check less than it says."""
    if repeated := [key for key, count in Counter(str(key) for key, _ in pairs).items() if count > 1]:
        raise ValueError(f"The key `{repeated[0]}` is given twice in one case.")
    return {str(key): value for key, value in pairs}


def read_cases(path: Path) -> list[dict[str, Any]]:
    try:
        text = decode(read_bytes(path))
        cases = (
            json.loads(text, object_pairs_hook=without_repeats)
            if path.suffix.lower() == ".json"
            else yaml.load(text, PlainLoader)
        )
    except (Unreadable, yaml.YAMLError, ValueError, RecursionError) as error:
        raise InvalidInput(str(error), str(path)) from None
    if not isinstance(cases, list) or not 0 < len(cases) <= MAX_CASES:
        raise InvalidInput(f"It must be a list of 1 to {MAX_CASES} cases.", str(path))
    return [case_from(case, f"{path}, case {number}") for number, case in enumerate(cases, 1)]


def case_from(given: Any, where: str) -> dict[str, Any]:
    if isinstance(given, dict) and isinstance(given.get("tags"), str):
        given = given | {"tags": [given["tags"]]}
    try:
        return validated(CaseInput, given)
    except InvalidInput as error:
        raise InvalidInput(" ".join(error.lines()), where) from None
