"""A seeded walk of curation through the admin. Each step is previewed, and the pages are checked after it."""

import random
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
from django.urls import reverse

from memory.curation.effects import versions_of
from memory.models import Bank, Entity, MemoryUnit
from tests.support.client import work
from tests.support.people import by_sentence, fields_of

STEPS = 14
PEOPLE, TOWNS = ["Ana", "Ben", "Cleo"], ["Porto", "Ghent", "Bonn", "Graz", "Turin", "Lyon"]


class Walk:
    def __init__(self, api, owner, seed):
        self.api, self.owner, self.chance = api, owner, random.Random(seed)
        self.new_words = (f"{a}{b}x" for a in ("zor", "quil", "vel", "jum") for b in "abcdefghik")
        self.withdrawn = set()  # words that are each in one claim
        self.documents = {f"d{n}": self.turns(n) for n in range(3)}
        for name in self.documents:
            self.retain(name)
        self.bank = Bank.objects.named(api.bank)

    def turns(self, n):
        first, second = self.chance.sample(PEOPLE, 2)
        owns = f"{first} owns the {next(self.new_words)}. Now {second} paints a {next(self.new_words)}."
        return f"User: {owns}\nUser: Ana lives in {TOWNS[n]}."

    def retain(self, name, more=""):
        said = f"2026-0{int(name[1]) + 1}-01T07:00:00+08:00"
        self.api.retain(self.documents[name] + more, document_id=name, timestamp=said, tags=[name])
        work()

    def units(self, **filters):
        return list(MemoryUnit.objects.filter(bank=self.bank, **filters).order_by("pk"))

    def do(self, task, rows, **fields):
        """Goes through an action's pages, and returns whether it was carried out."""
        page = self.owner.get(
            f"/admin/memory/{rows[0]._meta.model_name}/do/{task}/",
            {"ids": ",".join(str(row.pk) for row in rows)},
        )
        every = MemoryUnit.objects.filter(bank=self.bank)
        before, shown = versions_of(every), None
        for _press in range(2):
            if page.status_code != 200:
                break
            shown = page.context["shown"]
            page = self.owner.post(page.context["address"], fields_of(page) | fields)
        after = versions_of(every)
        changed = {unit.pk: after.get(unit) for unit, old in before.items() if old != after.get(unit)}
        if task == "erase":  # an entity whose spelling went with the text takes another of its own
            was = {unit.pk: old for unit, old in before.items()}
            changed = {
                key: new
                for key, new in changed.items()
                if not new or replace(new, entities=was[key].entities) != was[key]
            }
        if page.status_code == 200 or not shown:
            assert changed == {}
            return False
        previewed = {
            change.unit.pk: change.after for _, effects in shown.effects for change in effects.changes
        }
        assert changed == previewed | {unit.pk: None for _, going in shown.deletes for unit in going.examples}
        return True

    def own_word(self, unit):
        return {word for word in unit.text.strip(".").split() if word.endswith("x")}

    def step(self):
        kind = self.chance.choice(
            ["correct", "split", "merge", "invalidate", "restore", "supersede", "erase", "again", "reword"]
        )
        facts = self.units(origin__in=("fact", "curated"))
        entities = list(Entity.objects.filter(bank=self.bank).order_by("pk"))
        if kind == "again" or not facts:
            self.retain(
                self.chance.choice(list(self.documents)), self.chance.choice(["", "\nUser: Hello there."])
            )
        elif kind == "correct":
            fact = self.chance.choice(facts)
            if (old := self.own_word(fact)) and self.do(
                kind, [fact], text=fact.text.replace(*old, new := next(self.new_words))
            ):
                self.withdrawn |= old | ({new} if fact.invalidated_at else set())
        elif kind == "reword":
            passage = self.chance.choice(self.units(origin="passage", invalidated_at=None))
            self.do("correct", [passage], text=f"{passage.text} It was fine.")
        elif kind == "split":
            entity = self.chance.choice(entities)
            for unit in self.units(mentions__entity=entity, invalidated_at=None)[-1:]:
                self.do(
                    kind,
                    [entity],
                    name=f"{entity.name} {next(self.new_words)}".title()[:-1],
                    memory_ids=unit.uuid,
                )
        elif kind == "merge":
            self.do(kind, self.chance.sample(entities, 2))
        elif kind == "supersede":
            self.do(kind, self.chance.sample(self.units(), 3))
        else:
            suited = [fact for fact in facts if fact.invalidated_at] if kind == "restore" else facts
            fact = self.chance.choice(suited or facts)
            if self.do(kind, [fact]):
                words = self.own_word(fact)
                self.withdrawn = self.withdrawn - words if kind == "restore" else self.withdrawn | words
        work()

    def page(self, name, **options):
        return self.owner.get(reverse(name, args=[self.api.bank]), **options).context

    def listed(self, url):
        return self.owner.get(url).context["page"].paginator.count

    def check_counts(self):
        overview, memories = self.page("bank"), reverse("memories", args=[self.api.bank])
        links = self.page("bank", headers={"HX-Request": "true", "HX-Target": "links"})["bars"]
        charts = (overview[f"by_{name}"] for name in ("type", "origin", "tag", "entity", "time"))
        for bar in (bar for bars in (links, *charts) for bar in bars if bar.value):
            assert bar.value == self.listed(bar.url), parse_qs(urlsplit(bar.url).query)
        [row] = self.owner.get("/").context["page"]
        assert row.memories == overview["memories"] == self.listed(memories)
        documents, entities = self.page("documents")["page"], self.page("entities")["page"]
        assert row.documents == overview["documents"] == len(documents)
        assert overview["entities"] == len(entities)
        for entity in entities:
            assert entity.memories == self.listed(reverse("entity", args=[self.api.bank, entity.uuid])) > 0
        for document in documents:
            assert document.memories == self.listed(f"{memories}?of_document={document.pk}")

    def check_recall(self):
        query = " ".join([*self.withdrawn, "Who owns or paints what?"])
        said = (
            str(self.api.recall(query, include={"chunks": {}, "source_facts": {}}))
            + self.api.context(query)["text"]
        )
        assert [word for word in self.withdrawn if word in said] == []


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.long), 6])
def test_a_step_changes_what_it_previewed_and_counts_and_recall_stay_true(api, mind, owner, seed):
    mind.script = by_sentence
    walk = Walk(api, owner, seed)
    for _ in range(STEPS):
        walk.step()
        walk.check_counts()
        walk.check_recall()
    assert walk.withdrawn
