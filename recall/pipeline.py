"""Recall: read the query → search → expand → fuse → rerank → score → spend the token budget."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from django.conf import settings
from django.db import DataError

from memory.banks import without_secrets
from memory.db import replica
from memory.db.concurrency import limit_for_cores
from memory.errors import Unavailable
from memory.forgetting.expiry import without_expired
from memory.language.tokens import last_tokens
from memory.models import Bank, MemoryUnit
from memory.providers.reranking import reranker
from memory.reading.passages import with_heading
from memory.tracing import traced
from recall.memories import Memory, load_memories
from recall.query import QUESTION_TOKENS, Query, read_query
from recall.ranking.candidates import Evidence
from recall.ranking.fusion import Fused, fuse
from recall.ranking.scoring import Scored, score
from recall.ranking.selection import Fate, Offer, fold_copies, select, with_room_for_others
from recall.report import Report
from recall.request import RecallRequest
from recall.search.retrieval import expand, search

RECALLS = limit_for_cores(settings.BACKSTORY.cores_per_web_process)
RERANK_SECONDS = 3.0
SPARE_TOKENS = 150  # fetched beyond the budget, so that dropping a repeat seldom costs another fetch


@dataclass(frozen=True)
class Recalled:
    request: RecallRequest
    query: Query
    evidence: Evidence
    ranked: list[Scored]
    floors: dict[str, float]
    fates: dict[int, Fate]
    memories: dict[int, Memory]
    report: Report
    offered: Sequence[Scored] = ()  # those that passed the floors, in the order that the budget met them

    @property
    def results(self) -> list[tuple[Memory, Scored]]:
        scores = {scored.id: scored for scored in self.ranked}
        return [
            (self.memories[unit], scores[unit]) for unit, fate in self.fates.items() if fate == "returned"
        ]


@traced("recall")
def recall(request: RecallRequest) -> Recalled:
    request = replace(request, query=without_secrets(request.scope.bank, request.query))
    with RECALLS.slot_in_request(request.scope.bank.external_id):
        try:
            return replica.read(request.scope.bank.pk, lambda: recall_once(request))
        except DataError:  # the bank may have moved to vectors of another width since the caller read it
            bank = Bank.objects.named(request.scope.bank.external_id)
            if bank.embedding_dimensions == request.scope.bank.embedding_dimensions:
                raise
            return recall_once(replace(request, scope=replace(request.scope, bank=bank)))


def recall_once(request: RecallRequest) -> Recalled:
    request = replace(request, scope=without_expired(request.scope))
    report, memories = Report(), dict[int, Memory]()
    query = read_query(request, report)
    evidence = expand(request, query, search(request, query, report), report)
    with report.stage("fusion"):
        fused = fuse(evidence, request.fusion or request.scope.bank.config.recall_fusion)
    logits = rerank(request, fused, memories, report) if request.wants_reranking and fused else {}
    with report.stage("scoring"):
        ranked = score(evidence, fused, logits)
        floors = floors_in_force(request, query, reranked=bool(logits))
        good = still_true(request, ranked) if request.omit_superseded else ranked
        for name, floor in floors.items():
            good = [scored for scored in good if (getattr(scored, name) or 0) >= floor]
    with report.stage("token_filtering"):
        distinct, copies = fold_copies(good)
        in_order = with_room_for_others(distinct, request.max_tokens, request.limit)
        fates = select(offers(request, in_order, memories), request.max_tokens, request.limit) | copies
    if request.trace:
        memories |= load_memories(request.scope, [s.id for s in ranked if s.id not in memories])
    return Recalled(request, query, evidence, ranked, floors, fates, memories, report, in_order)


def still_true(request: RecallRequest, ranked: Sequence[Scored]) -> list[Scored]:
    """Leaves out what has ended. A candidate's times are on its writer's clock, so the instants are read."""
    ending = [one.id for one in ranked if one.fused.candidate.valid_until is not None]
    ended = MemoryUnit.objects.in_bank(request.scope.bank).filter(
        pk__in=ending, valid_until__lte=request.scope.as_of or request.now
    )
    gone = set(ended.values_list("pk", flat=True))
    return [one for one in ranked if one.id not in gone]


def rerank(
    request: RecallRequest, fused: Sequence[Fused], memories: dict[int, Memory], report: Report
) -> dict[int, float]:
    with report.optional_stage("reranking", part_of="reranker"):
        if not (model := reranker()):
            raise Unavailable("BACKSTORY_RERANKER_MODEL is none")
        head = load_memories(
            request.scope, [entry.candidate.id for entry in fused[: request.effort.reranked]]
        )
        memories |= head
        question, texts = (
            last_tokens(request.query, QUESTION_TOKENS),
            [with_heading(memory.heading, memory.text) for memory in head.values()],
        )
        return dict(zip(head, model.logits(question, texts, RERANK_SECONDS), strict=True)) if head else {}
    return {}


def floors_in_force(request: RecallRequest, query: Query, reranked: bool) -> dict[str, float]:
    """Returns the floors of the stages that ran. A floor on any other stage would cut everything."""
    ran = {
        "semantic": bool(query.vectors),
        "keyword": request.scope.bank.config.enable_text_search,
        "reranker": reranked,
    }
    floors = asdict(request.min_scores).items()
    return {name: floor for name, floor in floors if floor is not None and ran.get(name, True)}


def offers(request: RecallRequest, ranked: Sequence[Scored], memories: dict[int, Memory]) -> Iterator[Offer]:
    """Fetches memories a budget's worth at a time. One that was deleted meanwhile is passed over."""
    fetched = 0
    for place, scored in enumerate(ranked):
        if place == fetched:
            room = request.max_tokens + SPARE_TOKENS
            most = len(ranked) if request.limit is None else min(len(ranked), place + 2 * request.limit + 1)
            while fetched < most and room >= 0:
                room, fetched = room - ranked[fetched].fused.candidate.tokens, fetched + 1
            memories |= load_memories(
                request.scope, [entry.id for entry in ranked[place:fetched] if entry.id not in memories]
            )
        if memory := memories.get(scored.id):
            candidate = scored.fused.candidate
            sources = tuple(source for source, _ in memory.sources)
            occasion = int(candidate.mentioned or 0), memory.document_name, memory.heading, *memory.tags
            yield Offer(
                memory.pk,
                memory.text,
                candidate.tokens,
                memory.origin,
                sources,
                frozenset(candidate.terms),
                occasion,
            )
