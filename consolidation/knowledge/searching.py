"""Finds pages in two ways, and fuses the ranks: by their words, and by the memories that they rest on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from django.utils import timezone

from consolidation.knowledge.markdown import text_of
from memory.language.terms import terms
from memory.models import KnowledgeNode, MentalModelSource
from memory.scope import Scope
from recall.pipeline import recall
from recall.ranking.fitted import FLOOR
from recall.ranking.fusion import RRF_K
from recall.ranking.measures import idf
from recall.request import RecallRequest

K1, B = 1.2, 0.75  # BM25's usual ones, for texts of a page's length
NAME_WEIGHT = 3
MEMORIES = 20  # that are recalled
RELATED = 0.12  # a semantic score that a translation reaches, and nonsense does not
SNIPPET = 300  # characters


class Match(NamedTuple):
    page: KnowledgeNode
    score: float
    snippet: str


def search(scope: Scope, pages: Sequence[KnowledgeNode], query: str, limit: int) -> list[Match]:
    scores: dict[KnowledgeNode, float] = defaultdict(float)
    for found in (by_words(pages, query), by_sources(scope, pages, query)) if pages else ():
        for rank, page in enumerate(best_first(found), 1):
            scores[page] += 1 / (RRF_K + rank)
    return [Match(page, scores[page], snippet_of(page, query)) for page in best_first(scores)[:limit]]


def best_first(scores: dict[KnowledgeNode, float]) -> list[KnowledgeNode]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


@lru_cache(256)
def term_counts(name: str, question: str, text: str) -> Counter[str]:
    return Counter(NAME_WEIGHT * terms(name) + terms(question) + terms(text))


def by_words(pages: Sequence[KnowledgeNode], query: str) -> dict[KnowledgeNode, float]:
    counts = {
        one: term_counts(one.name, one.model.source_query, text_of(one.model)) for one in pages if one.model
    }
    lengths = {page: own.total() for page, own in counts.items()}
    mean, scores = sum(lengths.values()) / len(counts) or 1, defaultdict[KnowledgeNode, float](float)
    for term in set(terms(query)):
        holders = {page: own[term] for page, own in counts.items() if term in own}
        for page, count in holders.items():
            share = count / (count + K1 * (1 - B + B * lengths[page] / mean))
            scores[page] += idf(len(counts), len(holders)) * share
    return scores


def by_sources(scope: Scope, pages: Sequence[KnowledgeNode], query: str) -> dict[KnowledgeNode, float]:
    """Scores each page by the recalled memories that it was written from, which needs no word in common."""
    asked = RecallRequest(scope=scope, query=query, now=timezone.now(), limit=0)
    # Not the results, which give only one of a passage and the facts in its words.
    relevance = {
        scored.id: scored.final
        for scored in recall(asked).ranked[:MEMORIES]
        if scored.final >= FLOOR or scored.semantic >= RELATED
    }
    by_version = {page.model.current.pk: page for page in pages if page.model and page.model.current}
    sources = MentalModelSource.objects.in_bank(scope.bank).filter(unit__in=relevance, version__in=by_version)
    scores = defaultdict[KnowledgeNode, float](float)
    for version, unit in sources.values_list("version", "unit"):
        scores[by_version[version]] += relevance[unit]
    return scores


def snippet_of(page: KnowledgeNode, query: str) -> str:
    """Returns the page's text from the line that has most of the query's terms."""
    lines, wanted = text_of(page.model).splitlines() if page.model else [], set(terms(query))
    start = max(range(len(lines)), key=lambda at: len(wanted.intersection(terms(lines[at]))), default=0)
    return "\n".join(lines[start:])[:SNIPPET].strip()
