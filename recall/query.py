"""Reads a query: its terms and their weights, the speakers and the time it names, and its vectors."""

import math
from dataclasses import dataclass

import regex

from memory.language.dates import Window, read_window
from memory.language.sentences import questions, sentences
from memory.language.speakers import find_speakers
from memory.language.terms import characters, terms
from memory.language.tokenisers import query_terms
from memory.language.tokens import count_tokens, first_tokens, last_tokens
from memory.models import Bank, MemoryUnit
from memory.providers.embedding import vector_literal
from memory.units.vectors import check_width, embedder_for
from recall.report import Report
from recall.request import RecallRequest

LONG_QUERY = 200  # tokens; past this it is a question with something pasted beside it
QUESTION_TOKENS = 60
MAX_QUESTIONS = 3
MAX_TERMS = 96
LAST_QUESTION_WORD = regex.compile(r"(?ri)\b(?:what|when|where|which|who|whose|why|how)\b(?= \S+ \S)")
LOOKS_BACK = regex.compile(
    r"(?i)\b(?:used? to|before|previous(?:ly)?|former(?:ly)?|originally|earlier)\b|以前|之前|曾经|原来|过去"
)
PASTED_SHARE = 0.5  # of the question's weight, for all the pasted terms together


@dataclass(frozen=True)
class Query:
    terms: list[str]  # of the question itself, whether the bank has them or not
    frequencies: dict[str, int]
    term_weights: dict[str, float]  # for the terms that the bank has
    speakers: frozenset[str]
    window: Window | None
    looks_back: bool
    vectors: list[str]
    baseline: float  # the embedding model's cosine for unrelated texts


def read_query(request: RecallRequest, report: Report) -> Query:
    bank, config = request.scope.bank, request.scope.bank.config
    is_long = count_tokens(request.query) > LONG_QUERY
    asked = key_sentences(request.query) if is_long else [request.query]
    question = "\n".join(asked)
    if is_long:
        report.notes.append(
            f"The query is long, so it was cut: its question counts in full, and of the rest, the first"
            f" {LONG_QUERY} tokens were embedded and up to {MAX_TERMS} rare words were searched for."
        )

    with report.stage("read_dates"):
        reads_time = config.enable_temporal_retrieval
        window = (request.window or read_window(question, request.now)) if reads_time else None
    with report.stage("read_terms"):
        own = query_terms(question, bank.terms_version)
        pasted = query_terms(request.query, bank.terms_version) if is_long else []
        frequencies, speakers = MemoryUnit.search.vocabulary(bank, [*{*own, *pasted, *characters(own)}])
        if not frequencies.keys() & own:  # no pair of characters is known, but a single one may be
            own += sorted(characters(own))
        weights = weigh(bank, frequencies, own, pasted) if config.enable_text_search else {}
        # A name says whose turns to lift. In the vector it would only draw turns that say the name.
        named, topic = find_speakers(question, speakers)
        topic = topic if named and terms(topic) else question

    vectors, baseline = list[str](), 0.0
    if config.enable_semantic_search:
        with report.optional_stage("generate_query_embedding", part_of="semantic"):
            parts = (
                [topic, first_tokens(request.query, LONG_QUERY)] if is_long else [topic, *questions_in(topic)]
            )
            vectors, baseline = embed(bank, parts)
    looks_back = bool(LOOKS_BACK.search(question))
    return Query(list(dict.fromkeys(own)), frequencies, weights, named, window, looks_back, vectors, baseline)


def key_sentences(text: str) -> list[str]:
    """Returns the last questions of a long text or, if it asks none, how it opens and how it ends."""
    if found := questions(text)[-MAX_QUESTIONS:]:
        return [own_words(question) for question in found]
    every = sentences(text) or [text]
    return [first_tokens(every[0], QUESTION_TOKENS // 2), last_tokens(every[-1], QUESTION_TOKENS // 2)]


def own_words(question: str) -> str:
    """Returns a long question from its last question word on, since pasted text may run straight into it."""
    if count_tokens(question) <= QUESTION_TOKENS:
        return question
    end = last_tokens(question, QUESTION_TOKENS)
    opening = LAST_QUESTION_WORD.search(end)
    return end[opening.start() :] if opening else last_tokens(end, QUESTION_TOKENS // 3)


def questions_in(text: str) -> list[str]:
    """Returns the questions among several sentences.

    Each gets a vector of its own, so the others cannot drown it.
    """
    return questions(text)[-MAX_QUESTIONS:] if len(sentences(text)) > 1 else []


def weigh(bank: Bank, frequencies: dict[str, int], own: list[str], pasted: list[str]) -> dict[str, float]:
    def rarest(found: set[str]) -> dict[str, float]:
        known = sorted(found & frequencies.keys(), key=lambda term: (frequencies[term], term))
        return {term: idf(bank.unit_count, frequencies[term]) for term in known[:MAX_TERMS]}

    weights, extra = rarest(set(own)), rarest(set(pasted) - set(own))
    share = min(1, PASTED_SHARE * (sum(weights.values()) or 1) / (sum(extra.values()) or 1))
    return weights | {term: share * weight for term, weight in extra.items()}


def idf(units: int, frequency: int) -> float:
    return math.log(1 + (max(units, frequency) - frequency + 0.5) / (frequency + 0.5))


def embed(bank: Bank, parts: list[str]) -> tuple[list[str], float]:
    model = embedder_for(bank)
    vectors = model.queries(parts)
    check_width(bank, vectors.shape[1])
    # A bank with no model yet may get its first vectors, of any width, while this recall runs.
    return [vector_literal(vector) for vector in vectors if bank.embedding_model], model.baseline
