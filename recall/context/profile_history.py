"""Says what each line of a profile took the place of, and which lines somebody took out."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from memory.curation.profile_lines import choices_from
from memory.scope import Scope
from memory.understanding.changes import Change
from memory.understanding.sentences import sentences_from
from recall.context.profile import Entry
from recall.context.profile_rows import Row
from recall.origins import passages_behind
from recall.replacements import find_replacements


class Earlier(NamedTuple):
    row: Row
    text: str


def replaced_by(scope: Scope, rows: Sequence[Row], entries: Sequence[Entry]) -> list[list[Earlier]]:
    """Returns, for each entry, what it replaced: as the sentences were read, and on the timeline."""
    by_sentence, by_memory = defaultdict(list), defaultdict(list)
    for row in rows:
        sentences = {one.start: one.text_in(row.text) for one in sentences_from(row.sentences)}
        for change in (Change(*one) for one in row.changes or ()):
            if change.effect == "replaces" and change.start in sentences:
                by_sentence[change.later, change.later_start].append(Earlier(row, sentences[change.start]))
    ended = find_replacements(scope, [row.pk for row in rows])
    behind = passages_behind(
        scope.bank.pk, {one.pk for change in ended.values() for one in change.successors}
    )
    for row in (row for row in rows if row.pk in ended):
        for successor in ended[row.pk].successors:
            for key in {successor.pk, *(passage.pk for passage in behind.get(successor.pk, ()))}:
                by_memory[key].append(Earlier(row, " ".join(ended[row.pk].claims) or row.body))
    return [by_sentence[one.row.pk, one.sentence.start] or by_memory[one.row.pk][:1] for one in entries]


def taken_out(rows: Sequence[Row]) -> list[Earlier]:
    return [
        Earlier(row, row.text[one.start : one.end])
        for row in rows
        for one in choices_from(row.choices)
        if not one.section and one.is_still_in(row.text)
    ]
