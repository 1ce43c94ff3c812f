"""Fills a bank with generated memories, straight into the tables.

Each memory grows from a real turn. It keeps about two thirds of that turn's words, and draws the rest,
its entities and its tag from Zipf distributions, so there are very common words, hub entities and a long
tail. Its vector is the turn's real one mixed with two others', so vectors cluster as real ones do.
"""

import struct
import sys
from datetime import UTC, datetime, timedelta
from functools import cache
from uuid import UUID

import numpy as np
from django.db import connection, transaction
from django.db.models import Max

from memory.language.terms import fingerprint, readable_month, speaker_term, terms, tsvector
from memory.models import Bank, Chunk, Document, DocumentItem, Entity, MemoryUnit
from memory.providers.embedding import embedder, unit_length
from memory.understanding.traits import traits_by_syntax

PER_DOCUMENT = 20
BATCH = 10_000
END, SPAN = datetime(2024, 6, 1, tzinfo=UTC), timedelta(days=730)
RARE_TAG, RARE_TAGGED = "rare", 30
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
UNIT_COLUMNS = (
    "id, bank_id, uuid, document_id, chunk_id, position, fact_type, origin, text, speaker, context, tags,"
    " label_tags, metadata, mentioned_at, utc_offset, proof_count, search_vector, token_count, term_count,"
    " novelty, asking, created_at, updated_at, traits, fingerprint, reading_version"
)
RECOUNT = """
INSERT INTO terms (bank_id, term, unit_count)
SELECT bank_id, term, count(*) FROM memory_units, unnest(tsvector_to_array(search_vector)) term
WHERE bank_id = %(bank)s GROUP BY 1, 2;
UPDATE banks SET (unit_count, term_count) =
    (SELECT count(*), sum(term_count) FROM memory_units WHERE bank_id = %(bank)s) WHERE id = %(bank)s;
UPDATE entities SET mention_count = (SELECT count(*) FROM unit_entities WHERE entity_id = entities.id)
WHERE bank_id = %(bank)s;
INSERT INTO entity_cooccurrences (bank_id, first_id, second_id, count)
SELECT a.bank_id, a.entity_id, b.entity_id, count(*) FROM unit_entities a JOIN unit_entities b USING (unit_id)
WHERE a.bank_id = %(bank)s AND a.entity_id < b.entity_id GROUP BY 1, 2, 3;
DELETE FROM entities WHERE bank_id = %(bank)s AND mention_count = 0;
SELECT setval(pg_get_serial_sequence('memory_units', 'id'), (SELECT max(id) FROM memory_units));
"""

terms_of = cache(terms)


@cache
def invented(number):
    word = ""
    while number or len(word) < 6:
        number, syllable = divmod(number, len(SYLLABLES))
        word += SYLLABLES[syllable]
    return word


class Generator:
    def __init__(self, turns, vectors, name, size):
        self.turns, self.vectors, self.size = turns, vectors, size
        self.random = np.random.default_rng(size)
        self.bank = Bank.objects.create(
            external_id=name,
            name=name,
            embedding_model=embedder().name,
            embedding_dimensions=vectors.shape[1],
        )
        names = [invented(n).title() + "x" for n in range(size // 20)] + sorted({t["speaker"] for t in turns})
        rows = [Entity(bank=self.bank, name=name, key=name.casefold()) for name in names]
        self.entities = {entity.name: entity.pk for entity in Entity.objects.bulk_create(rows, 5000)}
        self.names = names[: size // 20]
        self.first_id = (MemoryUnit.objects.aggregate(last=Max("pk"))["last"] or 0) + 1
        self.rare = set(self.random.choice(size, RARE_TAGGED, replace=False).tolist())
        self.traits = [int(traits_by_syntax(turn["text"])) for turn in turns]
        self.kin = {}  # the latest memories grown from each turn

    def zipf(self, ranks, count):
        """Returns random ranks from 0, each about as likely as one over its rank."""
        return (np.exp(self.random.random(count) * np.log(ranks + 1)).astype(int) - 1).tolist()

    @transaction.atomic
    def fill(self):
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL session_replication_role = replica")  # counted once, at the end
            for start in range(0, self.size, BATCH):
                self.add(cursor, range(start, min(start + BATCH, self.size)))
                print(f"{self.bank}: {start + BATCH}", end="\r", file=sys.stderr)
            cursor.execute("ANALYZE unit_entities, entities, memory_units")
            cursor.execute(RECOUNT, {"bank": self.bank.pk})

    def add(self, cursor, numbers):
        bank, random = self.bank.pk, self.random
        # A document follows a stretch of a real conversation.
        starts = random.integers(len(self.turns) - PER_DOCUMENT, size=len(numbers) // PER_DOCUMENT)
        parents = (starts[:, None] + np.arange(PER_DOCUMENT)).ravel()
        grown = [self.grow(self.turns[parent]) for parent in parents]
        chunks = self.add_documents(numbers.start, [text for text, _, _ in grown])
        users = self.zipf(1000, len(chunks))
        units, mentions, links = [], [], []
        for number, parent, (text, speaker, names) in zip(numbers, parents.tolist(), grown, strict=True):
            unit, place = self.first_id + number, (number - numbers.start) // PER_DOCUMENT
            time = END - SPAN * (1 - (number - number % PER_DOCUMENT) / self.size)
            found = [term for word in text.split() for term in terms_of(word)]
            vector = tsvector([*found, *terms_of(readable_month(time)), speaker_term(speaker)])
            tags = f"{{user:{users[place]}{f',{RARE_TAG}' * (number in self.rare)}}}"
            where = chunks[place].document_id, chunks[place].pk, number % PER_DOCUMENT
            kind = "world", "passage", text, speaker, "", tags, "{}", "{}", time, 0, 1
            sizes = len(text) // 4, len(found), 0, 0
            # They need no reading, or a worker would read their sentences during every measurement.
            marks = self.traits[parent], fingerprint(text), None
            units.append(
                (unit, bank, UUID(bytes=random.bytes(16)), *where, *kind, vector, *sizes, time, time, *marks)
            )
            mentions += [
                (bank, unit, self.entities[name], name, name.casefold()) for name in {speaker, *names}
            ]
            links += [(bank, unit, unit - back, "temporal", 1) for back in range(1, min(number, 10) + 1)]
            links += [(bank, unit, other, "semantic", 0.85) for other in self.kin.get(parent, ())]
            self.kin[parent] = [unit, *self.kin.get(parent, ())[:4]]
        copy(cursor, f"memory_units ({UNIT_COLUMNS})", units)
        copy(cursor, "unit_entities (bank_id, unit_id, entity_id, name, key)", mentions)
        copy(cursor, "memory_links (bank_id, from_unit_id, to_unit_id, link_type, weight)", links)
        self.add_vectors(cursor, [row[0] for row in units], parents)

    def grow(self, turn):
        words = turn["text"].split()[:60]
        kept, tail = self.random.random(len(words)) < 0.67, self.zipf(self.size // 2, len(words))
        body = [word if keep else invented(n) for word, keep, n in zip(words, kept, tail, strict=True)]
        names = [self.names[n] for n in self.zipf(len(self.names), self.random.integers(3))]
        return " ".join([f"{turn['speaker']}:", *body, *names]), turn["speaker"], names

    def add_documents(self, first, texts):
        joined = ["\n".join(texts[at : at + PER_DOCUMENT]) for at in range(0, len(texts), PER_DOCUMENT)]
        documents = Document.objects.bulk_create(
            Document(bank=self.bank, external_id=f"d{first}-{n}", version=1) for n in range(len(joined))
        )
        items = DocumentItem.objects.bulk_create(
            DocumentItem(bank=self.bank, document=document, content=text, position=1)
            for document, text in zip(documents, joined, strict=True)
        )
        place = {"position": 0, "first_passage": 0, "opening": 0, "has_passages": True}
        spans = [[0, 0, "", "", END.isoformat()]] * PER_DOCUMENT
        return Chunk.objects.bulk_create(
            Chunk(
                bank=self.bank,
                document_id=item.document_id,
                item=item,
                text=item.content,
                spans=spans,
                **place,
            )
            for item in items
        )

    def add_vectors(self, cursor, units, parents):
        mean = self.vectors.mean(axis=0)
        others = self.vectors[self.random.integers(len(self.vectors), size=(2, len(units)))] - mean
        noise = self.random.normal(0, 0.15 / np.sqrt(len(mean)), (len(units), len(mean)))
        vectors = unit_length(
            mean + 0.82 * (self.vectors[parents] - mean) + 0.37 * others.sum(axis=0) + noise
        )
        header = struct.pack(">HH", len(mean), 0)
        with cursor.copy("COPY embeddings (bank_id, unit_id, vector) FROM STDIN (FORMAT BINARY)") as stream:
            stream.set_types(["int8", "int8", "bytea"])
            for unit, vector in zip(units, vectors.astype(">f2"), strict=True):
                stream.write_row((self.bank.pk, unit, header + vector.tobytes()))


def copy(cursor, table, rows):
    with cursor.copy(f"COPY {table} FROM STDIN") as stream:
        for row in rows:
            stream.write_row(row)
