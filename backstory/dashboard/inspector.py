"""One memory in one recall: what became of it, its score worked out, its source, and the path to it."""

from django.utils.translation import gettext as _

from backstory.dashboard import charts, labels
from backstory.dashboard.base import Context
from memory.language.terms import terms
from memory.models import Embedding, MemoryUnit, Origin
from memory.units.sources import passages_behind
from recall.explaining import Explanation, Verdict
from recall.ranking.scoring import HEAD, Scored, points_per_e

TURNS_AROUND = 2
MAX_SOURCES = 5
LEAST_POINTS = 0.005  # that are worth a row


def inspect(explained: Explanation, unit: MemoryUnit) -> Context:
    recalled, verdict, hits = explained.recalled, explained.verdict(unit), explained.hits.get(unit.pk, {})
    scored = explained.scores.get(unit.pk)
    route = hits["graph"][1].route if "graph" in hits else None
    asked = {*recalled.query.terms, *recalled.query.term_weights}
    return {
        "unit": unit,
        "verdict": verdict,
        "reason": reason(explained, unit, verdict),
        "matched": sorted(scored.fused.candidate.terms if scored else asked.intersection(terms(unit.text))),
        "found_by": [(arm, rank, hit.score) for arm, (rank, hit) in hits.items()],
        "course": explained.courses.get(unit.pk),
        "score": scored and worked_out(explained, scored),
        "route": route and route | {"seed": recalled.memories.get(route["from"])},
        "source": source_text(unit),
    }


def worked_out(explained: Explanation, scored: Scored) -> Context:
    ranked = explained.recalled.ranked
    table = explained.recalled.evidence.table
    head = [table.rows[one.id] for one in ranked if one.fused_rank <= HEAD]
    parts = {**scored.fused.parts, "reranker": scored.points - scored.fused.points}
    rows = [
        charts.Bar(labels.SIGNALS.get(name, name), points)
        for name, points in sorted(parts.items(), key=lambda part: -part[1])
        if abs(points) >= LEAST_POINTS
    ]
    return {
        "scored": scored,
        "parts": charts.diverging(rows) if rows else [],
        "best": max(other.points for other in ranked),
        "sure": max(other.relevance for other in ranked),
        "scale": round(points_per_e(table, head), 2),
        "boosts": list(zip((_("Recency"), _("Date window"), _("Proof")), scored.boosts, strict=True)),
    }


def source_text(unit: MemoryUnit) -> list[MemoryUnit]:
    """Returns a passage among the turns around it, or the passages that another memory came from."""
    if unit.origin != Origin.PASSAGE:
        passages = passages_behind(MemoryUnit.objects.filter(pk=unit.pk))
        return list(passages.order_by("pk")[:MAX_SOURCES])
    near = unit.position - TURNS_AROUND, unit.position + TURNS_AROUND
    passages = MemoryUnit.objects.filter(document=unit.document_id, origin=Origin.PASSAGE)
    return list(passages.filter(position__range=near).order_by("position"))


def reason(explained: Explanation, unit: MemoryUnit, verdict: Verdict) -> str:
    recalled = explained.recalled
    facts = {
        "place": verdict.place,
        "rank": verdict.rank,
        "candidates": len(recalled.ranked),
        "returned": len(explained.places),
        "tokens": recalled.request.max_tokens,
        "per_arm": recalled.request.effort.per_arm,
        "floor": verdict.floor,
        "least": recalled.floors.get(verdict.floor, 0),
        "score": verdict.floor and (getattr(explained.scores[unit.pk], verdict.floor) or 0),
    }
    if verdict.outcome == "no_arm" and Embedding.objects.filter(unit=unit, vector__isnull=True).exists():
        return _("It has no vector yet, so the semantic arm cannot find it, and no other arm did.")
    reasons = {
        "returned": _("It is result %(place)d of %(returned)d."),
        "invalidated": _("It is marked as never true, so no recall returns it. A curator can restore it."),
        "tags": _("Its tags do not match those that the recall asked for."),
        "filters": _("Its metadata, document, speaker, role or time is not one that the recall asked for."),
        "types": _("Its type is not among those asked for, or an observation stands in for it."),
        "as_of": _("It did not hold at the time given in “As of”."),
        "no_arm": _(
            "It is in scope, but no arm proposed it: it is not among the %(per_arm)d best by meaning or"
            " by keyword, and neither the date window nor a best hit led to it. Try a higher budget,"
            " or words that it uses."
        ),
        "not_fused": _(
            "It came only as the neighbour of a hit, and this fusion ranks only the arms' own hits."
        ),
        "floor": _("Its “%(floor)s” score is %(score).3f, under the minimum of %(least)g."),
        "repeat": _("It ranked %(rank)d of %(candidates)d, but a result above it already says the same."),
        "deferred": _(
            "It ranked %(rank)d of %(candidates)d. Facts drawn from it were returned, so it was moved to"
            " the back, where there was no room."
        ),
        "long_reply": _("It ranked %(rank)d of %(candidates)d, but its reply already has half of the room."),
        "limit": _("It ranked %(rank)d of %(candidates)d, and the limit allows %(returned)d."),
        "budget": _(
            "It ranked %(rank)d of %(candidates)d, and the budget of %(tokens)d tokens had room for"
            " %(returned)d."
        ),
    }
    return reasons[verdict.outcome] % facts
