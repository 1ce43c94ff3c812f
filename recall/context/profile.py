"""The profile of a scope: what is vital or pinned, who the user is, and what they have asked for and prefer.

It is read again after each change that may bear on it, and does not depend on the query. So it is always
current, an erasure has nothing more to take, and its text changes only when one of its memories does.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal

from memory.curation import profile_lines
from memory.curation.profile_lines import choices_from, section_of
from memory.language.content import content_of, share_of
from memory.language.terms import fingerprint, terms
from memory.models import Origin
from memory.scope import Scope
from memory.tracing import traced
from memory.understanding.sentences import Sentence, nearest_sentence, sentences_from
from recall.context.profile_rows import Row
from recall.context.profile_wording import lines_of
from recall.later_statements import Later, last_to_replace, later_statements
from recall.origins import passages_behind
from recall.repeats import each_once
from recall.replacements import Replacement, as_replacement, find_replacements, inherited_changes

ONE_THING = 5  # terms; a sentence with more may say something that a change leaves true
COVERS, OVERLAPS = 0.75, 0.4  # shares of words
SURE = 0.9  # a line that the model is less certain of gets room last
FIRST = ("name", "home", "work")
IN_TURN = ("request", "person", "preference", "about")
KINDS_OF_MATTERS = {"family": "person", "instruction": "request"} | {
    kind: kind for kind in (*FIRST, "preference")
}

Section = Literal["pinned"] | profile_lines.Section


@dataclass(frozen=True)
class Entry:
    row: Row
    section: Section
    text: str
    sentence: Sentence  # where it is in its memory, and how it was read
    replacement: Replacement | None = None
    is_chosen: bool = False  # somebody put it in

    @property
    def own_words(self) -> str:
        """Returns the words of its memory by which it is taken out. Its text may have a lead-in too."""
        return self.sentence.text_in(self.row.text)

    @property
    def reason(self) -> Literal["pinned", "chosen", "read", "drawn"]:
        if self.section == "pinned" or self.is_chosen:
            return "chosen" if self.is_chosen else "pinned"
        return "read" if self.row.origin == Origin.PASSAGE else "drawn"

    @property
    def reading(self) -> list[Sentence]:
        return [self.sentence] if self.reason == "read" else []


@traced("context.profile")
def read_profile(scope: Scope, rows: Sequence[Row]) -> list[Entry]:
    """Returns the entries in the order in which they get room."""
    ended = find_replacements(scope, [row.pk for row in rows])
    standing = [row for row in rows if not row.pinned and not has_ended(ended.get(row.pk))]
    stated = of_the_user([row for row in standing if row.sentences])
    later = later_statements(scope, {row.pk: row.changes for row in stated})
    judged = each_once(scope.bank.pk, [row for row in standing if row.in_profile])
    said = [entry for row in stated for entry in entries_in(row, later.get(row.pk, {}), ended.get(row.pk))]
    pinned = each_once(scope.bank.pk, [row for row in rows if row.pinned])
    drawn = [
        row for row in pinned if row.origin != Origin.PASSAGE
    ]  # a pinned fact stands for its sentence too
    found = with_facts(scope, said, [as_a_whole(row, ended.get(row.pk)) for row in (*judged, *drawn)])
    return by_priority(
        distinct(
            [
                *without_taken_out(found, rows),
                *(entry for row in standing for entry in put_in(row, ended.get(row.pk))),
                *(replace(as_a_whole(row, ended.get(row.pk)), section="pinned") for row in pinned),
            ]
        )
    )


def with_facts(scope: Scope, said: Sequence[Entry], facts: Sequence[Entry]) -> list[Entry]:
    """Adds what an LLM's facts say beyond the user's sentences, which stay where they make sense alone."""
    passages = passages_behind(scope.bank.pk, texts := {one.row.pk: one.text for one in facts})
    outdated = inherited_changes(scope, texts, passages)
    name = content_of(" ".join(one.sentence.own_name for one in said))
    lines, added = list(said), []
    for fact in (one for one in facts if one.row.pk not in outdated):
        words, behind = content_of(fact.text) - name, {row.pk for row in passages.get(fact.row.pk, ())}
        own = [
            (one, content_of(one.text) - name) for one in said if one.row.pk in behind and not one.replacement
        ]
        covered = [one for one, held in own if share_of(held, words) >= COVERS]
        if covered and (fact.row.pinned or any("leans" in one.sentence.labels for one in covered)):
            lines = [one for one in lines if not any(one is other for other in covered)]
            added.append(replace(fact, section=covered[0].section) if covered[0].section == "vital" else fact)
        elif not any(max(share_of(words, held), share_of(held, words)) >= OVERLAPS for _, held in own):
            added.append(fact)
    return [*added, *lines]


def has_ended(change: Replacement | None) -> bool:
    return change is not None and change.extent == "wholly"


def of_the_user(passages: Sequence[Row]) -> list[Row]:
    """Leaves out the named speakers, unless just one speaks of themselves and nobody has the role `user`."""
    speakers = {"" if row.role == "user" else row.speaker for row in passages if row.speaker}
    return [row for row in passages if row.role == "user" or not row.speaker or len(speakers) == 1]


def as_a_whole(row: Row, change: Replacement | None) -> Entry:
    kind = KINDS_OF_MATTERS.get(row.matter, "about")
    sentence = Sentence(0, len(row.text), labels=frozenset({kind}))
    return Entry(row, section_of(set(), row.matter), row.body, sentence, change)


def entries_in(row: Row, later: Mapping[int, Sequence[Later]], change: Replacement | None) -> Iterator[Entry]:
    """Yields a passage's lasting sentences, each in its current form."""
    read = sentences_from(row.sentences)
    ended = (
        {nearest_sentence(claim, [one for one in read if one.lasting], row.text) for claim in change.claims}
        if change
        else set()
    )
    marks: dict[Sentence, Replacement | None] = {}
    for one in (one for one in read if one.lasting):
        since = later.get(one.start, ())
        new, says_more = last_to_replace(since), len(set(terms(one.text_in(row.text)))) > ONE_THING
        is_gone = gives_way(one, new, says_more) if new else any(restates(said, one) for said in since)
        if not is_gone and (one not in ended or says_more):
            marks[one] = as_replacement([new]) if new else change if one in ended else None
    for own, text in lines_of(row, read, marks, outdated=set(later)):
        yield Entry(row, section_of(own.lasting), text, own, marks.get(own))


def gives_way(old: Sentence, new: Later, says_more: bool) -> bool:
    """Returns whether a replaced sentence can go, since none of it still holds."""
    if "vital" in old.lasting:
        return "vital" in new.sentence.lasting and not says_more
    if "name" in old.lasting - new.sentence.lasting:
        return False
    return len(old.lasting) == 1 or old.lasting <= new.sentence.lasting


def restates(new: Later, old: Sentence) -> bool:
    is_as_full = len(new.text) >= 0.8 * (old.end - old.start)
    return "vital" not in old.lasting and old.lasting <= new.sentence.lasting and is_as_full


def without_taken_out(entries: Sequence[Entry], rows: Sequence[Row]) -> Iterator[Entry]:
    """Leaves out the lines that somebody took out, and their copies. One that was put in is added later."""
    out = {one.fingerprint for row in rows for one in choices_from(row.choices) if not one.section}
    for entry in entries:
        own, text = entry.sentence, entry.row.text
        is_chosen = any(
            one.overlaps(own.start, own.end) and one.is_still_in(text)
            for one in choices_from(entry.row.choices)
        )
        if not is_chosen and not (out and {fingerprint(own.text_in(text)), fingerprint(entry.text)} & out):
            yield entry


def put_in(row: Row, change: Replacement | None) -> Iterator[Entry]:
    for one in choices_from(row.choices):
        if one.section and one.is_still_in(row.text):
            yield Entry(
                row, one.section, row.text[one.start : one.end], Sentence(one.start, one.end), change, True
            )


def distinct(entries: Sequence[Entry]) -> list[Entry]:
    """Keeps one of each wording: one that was chosen, or else the latest."""
    ordered = sorted(entries, key=lambda one: (one.section == "pinned", one.is_chosen, one.row.place))
    return list({fingerprint(entry.text): entry for entry in ordered}.values())


def by_priority(entries: Sequence[Entry]) -> list[Entry]:
    """Puts first what is vital, pinned or chosen, then each kind in turn, and last what may not be so."""
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: -entry.row.place):
        if entry.section in ("vital", "pinned"):
            group: str = entry.section
        elif entry.is_chosen or entry.replacement:
            group = "chosen" if entry.is_chosen else "outdated"
        elif entry.row.sentences and entry.sentence.certainty < SURE:
            group = "unsure"
        else:
            group = next(kind for kind in (*FIRST, *IN_TURN) if kind in entry.sentence.lasting)
        groups[group].append(entry)
    # A request that is missing is disobeyed in every reply, so requests have two turns.
    waiting = {kind: iter(groups[kind]) for kind in (*FIRST, *IN_TURN)}
    in_turn = zip_longest(*(waiting[kind] for kind in (*FIRST, *IN_TURN, "request")))
    return [
        *(entry for name in ("vital", "pinned", "chosen") for entry in groups[name]),
        *(entry for turn in in_turn for entry in turn if entry),
        *groups["unsure"],
        *groups["outdated"],
    ]
