"""The tag sets under which a fact is consolidated. Observations of different scopes never mix."""

from collections.abc import Sequence
from itertools import combinations

MAX_COMBINED_TAGS = 5  # 31 scopes, each with its own LLM calls

Tags = tuple[str, ...]
Setting = str | list[list[str]] | None


def scopes_of(tags: Sequence[str], setting: Setting, owner: Sequence[str] = ()) -> list[Tags]:
    """Returns the scopes that the setting gives. A document's owner is in each, so owners never mix."""
    return list(dict.fromkeys(tuple(sorted({*scope, *owner})) for scope in chosen_scopes(tags, setting)))


def chosen_scopes(tags: Sequence[str], setting: Setting) -> list[Tags]:
    own = tuple(sorted(set(tags)))
    if isinstance(setting, list) and setting:
        return list(dict.fromkeys(tuple(sorted(set(scope))) for scope in setting))
    if setting == "shared":
        return [()]
    if not own or setting not in ("per_tag", "all_combinations"):
        return [own]
    if setting == "per_tag":
        return [(tag,) for tag in own]
    sizes = range(1, len(own) + 1) if len(own) <= MAX_COMBINED_TAGS else (1, len(own))
    return [scope for size in sizes for scope in combinations(own, size)]
