"""Finds the options under which a recall returns a memory that it lost, by trying each verdict's remedy."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from difflib import get_close_matches
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from backstory.dashboard.options import GROUPS, RecallForm
from memory.models import MemoryUnit
from memory.tag_rules import TagRule
from recall.explaining import Explanation, Verdict
from recall.pipeline import recall

MAX_TRIES = 7
NEAR_ENOUGH = 1.1
FILTERS = next(names for names in GROUPS.values() if "speaker" in names)

Changes = dict[str, list[Any]]  # an option's new values; none leaves it out


@dataclass(frozen=True)
class Advice:
    steps: list[str]
    options: QueryDict


def advice_for(form: RecallForm, explained: Explanation, unit: MemoryUnit) -> Advice | None:
    """Returns changes that were seen to bring the memory back, or None if no option does."""
    tried, was_moved_back = form, False
    for _try in range(MAX_TRIES):
        if (verdict := explained.verdict(unit)).place:
            tried = with_least_tokens(form, tried, unit) if was_moved_back else tried
            return Advice(list(differences(form, tried)), tried.options()) if tried is not form else None
        was_moved_back |= verdict.outcome == "long_reply"
        data = tried.options()
        for name, values in remedy(tried, explained, unit, verdict).items():
            data.setlist(name, list(map(str, values)))
        before, tried = tried, RecallForm(form.bank, data)
        if tried.options() == before.options() or not tried.is_valid():
            return None
        explained = Explanation(recall(tried.request))
    return None


def with_least_tokens(form: RecallForm, tried: RecallForm, unit: MemoryUnit) -> RecallForm:
    """A reply's share grows with the budget, so far less may do than its place in line suggests."""
    too_few, enough = form.request.max_tokens, tried.request.max_tokens
    while enough > NEAR_ENOUGH * too_few + 1:
        data = tried.options()
        data["max_tokens"] = str(middle := (too_few + enough) // 2)
        if (fewer := RecallForm(form.bank, data)).is_valid() and unit.pk in Explanation(
            recall(fewer.request)
        ).places:
            tried, enough = fewer, middle
        else:
            too_few = middle
    return tried


def tags_for(form: RecallForm, unit: MemoryUnit) -> list[str]:
    """Prefers the tag that was probably meant, and then its owner's, to no tags at all."""
    asked = [*form.cleaned_data["tags"], *form.cleaned_data["key_tags"]]
    meant = [near for tag in asked for near in get_close_matches(tag, unit.tags, 1, 0.7)]
    return meant or TagRule.of(form.bank).owner_tags(unit.tags) or unit.tags * form.bank.config.require_tags


def remedy(form: RecallForm, explained: Explanation, unit: MemoryUnit, verdict: Verdict) -> Changes:
    request, outcome = explained.recalled.request, verdict.outcome
    if outcome == "tags":
        return {
            "tags": [form.fields["tags"].prepare_value(tags_for(form, unit))],
            "tags_match": [],
            "tag_groups": [],
            "key_tags": [],
        }
    if outcome == "types":
        return {"types": ["opinion"] if unit.fact_type == "opinion" else [], "prefer_observations": []}
    if outcome == "arm_off":
        off_in_bank = [arm for arm in explained.arms_off if arm not in form.cleaned_data["without"]]
        return {"without": [], "also": [*form.cleaned_data["also"], *off_in_bank]}
    if outcome == "superseded" and unit.valid_until:
        return {"as_of": [(unit.valid_until - timedelta(seconds=1)).isoformat()]}
    if outcome in ("limit", "budget", "deferred", "long_reply"):
        limit, tokens = verdict.in_line or 0, explained.tokens_up_to(unit.pk)
        more_results: Changes = (
            {"limit": [limit]} if request.limit is not None and limit > request.limit else {}
        )
        return more_results | ({"max_tokens": [tokens]} if tokens > request.max_tokens else {})
    simple: dict[str, Changes] = {
        "filters": {name: [] for name in FILTERS},
        "as_of": {"as_of": []},
        "no_arm": {"budget": ["high"]},
        "not_fused": {"fusion": ["sum"]},
        "floor": {f"min_{verdict.floor}": []},
    }
    return simple.get(outcome, {})


def differences(before: RecallForm, after: RecallForm) -> Iterator[str]:
    old, new = before.in_use, after.in_use
    for label in old.keys() - new.keys():
        yield _("Clear “%(option)s”.") % {"option": label}
    for label, value in new.items():
        if old.get(label) != value:
            yield _("Set “%(option)s” to %(value)s.") % {"option": label, "value": value}
