"""Seeded filler prose."""

import base64
import random

SUBJECTS = ["committee", "harbour crew", "printer", "night bus", "orchard", "archive", "boiler", "choir"]
VERBS = ["reviewed", "postponed", "measured", "repainted", "counted", "replaced", "insured", "catalogued"]
OBJECTS = ["invoices", "timetable", "crates", "windows", "ledgers", "cables", "receipts", "shelves"]


def sentences(count, seed=0):
    pick = random.Random(seed)
    return [
        f"The {pick.choice(SUBJECTS)} {pick.choice(VERBS)} the {pick.choice(OBJECTS)}"
        f" in room {pick.randrange(10**6)}."
        for _ in range(count)
    ]


def paragraphs(count, seed=0):
    """Each is about 250 characters."""
    return [" ".join(sentences(5, f"{seed}-{n}")) for n in range(count)]


def picture(size):
    return base64.b64encode(random.Random(7).randbytes(size)).decode()
