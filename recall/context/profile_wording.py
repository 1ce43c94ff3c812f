"""Words a profile's lines, so that each makes sense alone."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import regex

from memory.curation.profile_lines import section_of
from memory.language.sentences import questions, sentences
from memory.language.tokens import count_tokens, first_tokens
from memory.understanding.sentences import Sentence
from recall.context.profile_rows import Row

LONGEST_LINE, LONGEST_LEAD, LONGEST_QUESTION = 120, 30, 25  # tokens
# With no lead-in, such a line would seem to be about whoever is in the line above it.
SOMEBODY = regex.compile(r"(?i)(?:s?he|his|her|elle|ella|él|она?|彼女?)\b|[他她](?!们)")
ASKING = frozenset({"do", "advice", "recall", "smalltalk"})


def lines_of(
    row: Row, read: Sequence[Sentence], shown: Mapping[Sentence, object], outdated: Collection[int]
) -> Iterator[tuple[Sentence, str]]:
    """Yields each sentence that is `shown`, with its line. `shown` has a mark for one that may have changed.

    Clauses of one sentence and one section make one line. A line also takes the words that lead into it.
    """
    lines: list[tuple[Sentence, int]] = []  # each with where its line starts
    for before, one in zip([None, *read], read, strict=False):
        if one not in shown:
            continue
        runs_on = before is not None and len(sentences(row.text[before.start : one.end])) == 1
        is_beside = (
            before in shown and before is not None and section_of(before.lasting) == section_of(one.lasting)
        )
        if before and runs_on and is_beside and not (shown[before] or shown[one]):
            last, start = lines.pop()
            lines.append(
                (
                    replace(last, end=one.end, labels=last.labels | one.labels, names=last.names + one.names),
                    start,
                )
            )
        elif (
            before
            and not is_beside
            and before.start not in outdated
            and leads_into(before, one, runs_on, row.text)
        ):
            lines.append((one, before.start))
        elif is_beside or row.asked or "vital" in one.lasting or not SOMEBODY.match(one.text_in(row.text)):
            lines.append((one, one.start))
    for one, start in lines:
        text = first_tokens(row.text[start : one.end], LONGEST_LINE).rstrip(" ,;，；、")
        yield one, with_question(text, row.asked) if row.asked else text


def leads_into(before: Sentence, one: Sentence, runs_on: bool, text: str) -> bool:
    """Returns whether a sentence needs the one before, as "she's allergic" needs to say who she is."""
    if not before.is_own or count_tokens(before.text_in(text)) > LONGEST_LEAD:
        return False
    if one.relations & before.relations or "leans" in one.labels or SOMEBODY.match(one.text_in(text)):
        return True
    is_its_story = not before.lasting and before.labels.isdisjoint(ASKING)
    return is_its_story and (runs_on or ("vital" in one.lasting and bool(before.topics & one.topics)))


def with_question(answer: str, asked: str) -> str:
    found = questions(asked.partition(": ")[2] or asked)
    return f"(asked: {first_tokens(found[-1], LONGEST_QUESTION)}) {answer}" if found else answer
