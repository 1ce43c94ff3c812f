"""Has the model of sentences read the passages that wait for it, and stores what it found.

Reading a message needs the turns before it, so this is a step of its own, after the passages are stored.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import groupby

from django.db.models import Q

from memory.db import sql
from memory.db.locks import BankBusy
from memory.errors import Unavailable
from memory.models import Bank, MemoryUnit, Origin
from memory.models.units import UNREAD
from memory.operations.job import Job
from memory.operations.pausing import NOT_PAUSED
from memory.providers.sentence_model import on_all_cores, sentence_model
from memory.retain.changes import find_changes, save_changes
from memory.retain.forget_requests import honour_requests_to_forget
from memory.retain.said import FIELDS, Said
from memory.tracing import traced
from memory.understanding.changes import matters_of
from memory.understanding.label_bits import bits_as_read
from memory.understanding.model import Model
from memory.understanding.reading import Map, read_conversation
from memory.understanding.sentences import LONGEST_NOTE, VERSION, Sentence
from memory.understanding.traits import traits_as_read
from memory.understanding.windows import Speaker, Turn

UNITS_PER_COMMIT = 100
LOOKED_BACK, LOOKED_AHEAD = 40, 20  # passages
BETWEEN_PASSAGES = "\n\n"
HIDDEN = "The user asked to forget something, so {} passage(s) are hidden. A curator can restore them"
READ_LATER = "The text is stored, and will reach the profile later"
SAVE = """
UPDATE memory_units unit
SET reading_version = %(version)s, sentences = given.sentences::jsonb, matters = nullif(given.matters, ''),
    traits = given.traits, labels = given.labels, changes = NULL
FROM unnest(
    %(units)s::bigint[], %(texts)s::text[], %(sentences)s::text[], %(matters)s::bytea[],
    %(traits)s::smallint[], %(labels)s::bigint[]
) AS given(id, text, sentences, matters, traits, labels)
WHERE same_bank(unit.bank_id, %(bank)s) AND unit.id = given.id AND unit.id = ANY(%(units)s::bigint[])
  AND unit.text = given.text AND unit.reading_version < %(version)s
RETURNING unit.id
"""

Commit = Callable[[], AbstractContextManager[Bank]]


def read_in_job(job: Job, documents: Sequence[int] | None) -> None:
    if warning := read_waiting(job.bank, documents, job.commit, job.give_way_if_due):
        with job.commit():
            job.result["warning"] = "; ".join(filter(None, [job.result.get("warning"), warning]))


def read_now(bank: Bank, documents: Sequence[int], commit: Commit | None = None) -> str:
    """Reads in the caller's request, and returns any warning."""
    try:
        return read_waiting(bank, documents, commit or bank.locked, lambda: None)
    except BankBusy as error:
        return f"{error}. {READ_LATER}"


def read_waiting(
    bank: Bank, documents: Sequence[int] | None, commit: Commit, give_way: Callable[[], None]
) -> str:
    hidden = 0
    try:
        while True:
            count, more_hidden = read_some(bank, documents, commit)
            hidden += len(more_hidden)
            documents = documents and [*documents, *(one.document for one in more_hidden)]
            if count < UNITS_PER_COMMIT and not more_hidden:  # a passage that was cut is read again
                return HIDDEN.format(hidden) if hidden else ""
            give_way()
    except BankBusy:
        raise
    except Unavailable as error:  # upkeep finds what is left
        return f"{error}. {READ_LATER}"


@traced("retain.understand")
def read_some(bank: Bank, documents: Sequence[int] | None, commit: Commit) -> tuple[int, list[Said]]:
    """Reads one batch. Returns how many passages it had, and those that were hidden at the user's request."""
    waiting = MemoryUnit.objects.filter(UNREAD, bank=bank).order_by("pk")
    waiting = waiting.filter(NOT_PAUSED if documents is None else Q(document__in=documents))
    if not (batch := list(waiting.values_list("pk", "document", "position")[:UNITS_PER_COMMIT])):
        return 0, []
    model, wanted = sentence_model(), {key for key, _, _ in batch}
    conversations = [list(own) for _, own in groupby(passages_around(bank, batch), lambda one: one.document)]
    if len(conversations) == 1:
        read = read_passages(model, conversations[0], wanted, on_all_cores)
    else:
        read = [
            one
            for own in on_all_cores(lambda one: read_passages(model, one, wanted), conversations)
            for one in own
        ]
    changes = find_changes(model, bank, read)
    with commit() as bank:
        saved = save_readings(bank, read)
        save_changes(bank, [one for one in changes if {one.earlier.pk, one.later.pk} & wanted <= saved])
        hidden = honour_requests_to_forget(bank, [one for one in read if one.pk in saved], changes)
    return len(batch), hidden


def passages_around(bank: Bank, batch: Sequence[tuple[int, int | None, int]]) -> list[Said]:
    near = Q()
    for document, own in groupby(sorted(row[1:] for row in batch), lambda row: row[0]):
        positions = [position for _, position in own]
        near |= Q(
            document=document, position__range=(positions[0] - LOOKED_BACK, positions[-1] + LOOKED_AHEAD)
        )
    passages = (
        MemoryUnit.objects.in_bank(bank).filter(near, origin=Origin.PASSAGE).order_by("document", "position")
    )
    return [Said.of(row) for row in passages.values_list(*FIELDS)]


def read_passages(model: Model, passages: Sequence[Said], wanted: set[int], each: Map = map) -> list[Said]:
    """Returns the wanted passages of one document, with their sentences."""
    messages = [list(own) for _, own in groupby(passages, message_key)]
    spoken = {one.chunk for one in passages if one.speaker}
    turns = [(own, turn) for own in messages if (turn := turn_of(own, spoken))]
    known = {
        index: [sentence for one in own for sentence in one.sentences]
        for index, (own, _) in enumerate(turns)
        if wanted.isdisjoint(one.pk for one in own)
    }
    readings = read_conversation(model, [turn for _, turn in turns], known, each)
    found = {
        one.pk: one
        for index, (own, turn) in enumerate(turns)
        if index not in known
        for one in with_sentences(own, readings[index], turn.speaker)
    }
    return [found.get(one.pk, replace(one, sentences=[])) for one in passages if one.pk in wanted]


def message_key(passage: Said) -> object:
    return (passage.speaker, passage.role, passage.mentioned_at) if passage.speaker else passage.chunk


def turn_of(message: Sequence[Said], spoken: set[int | None]) -> Turn | None:
    """Returns None for what nobody said: a tool's output, a document or an attachment."""
    first, text = message[0], BETWEEN_PASSAGES.join(one.body for one in message)
    if first.role in ("user", "assistant"):
        return Turn("user" if first.role == "user" else "assistant", text)
    if first.role != "other":
        return None
    if first.speaker:
        return Turn("person", text)
    is_note = (
        len(text) <= LONGEST_NOTE and first.chunk not in spoken and not any(one.heading for one in message)
    )
    return Turn("note", text) if is_note else None


def with_sentences(message: Sequence[Said], read: Sequence[Sentence], speaker: Speaker) -> Iterator[Said]:
    """Hands a message's sentences to its passages, with offsets into each one's own text."""
    start = 0
    for passage in message:
        end, label = start + len(passage.body), len(passage.text) - len(passage.body)
        own = [
            replace(one, start=max(one.start, start) - start + label, end=min(one.end, end) - start + label)
            for one in read
            if one.start < end and start < one.end
        ]
        yield replace(passage, sentences=own, matters=matters_of(own, speaker))
        start = end + len(BETWEEN_PASSAGES)


def save_readings(bank: Bank, read: Sequence[Said]) -> set[int]:
    """Returns the keys of those that were saved. One that was reworded meanwhile still waits."""
    values = {
        "units": [one.pk for one in read],
        "texts": [one.text for one in read],
        "sentences": [json.dumps([sentence.as_json() for sentence in one.sentences]) for one in read],
        "matters": [one.matters for one in read],
        "traits": [int(traits_as_read(one.body, one.sentences)) for one in read],
        "labels": [bits_as_read(one.sentences) for one in read],
    }
    return {row.id for row in sql.run(SAVE, values | {"bank": bank.pk, "version": VERSION})}
