"""Gathers the candidates: first by the query's own arms, then by what their best hits lead to."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from memory.language.terms import fold
from recall.index import filling
from recall.index.groups import best_rows
from recall.index.postings import Column
from recall.index.sources import Source
from recall.query import Query
from recall.ranking import arms, graph
from recall.ranking.arms import Hits
from recall.ranking.fusion import rough_points
from recall.ranking.measures import Measures, Question, wall_clock_days
from recall.ranking.selection import first_copies
from recall.ranking.table import Table
from recall.report import Report
from recall.request import RecallRequest


class Search:
    def __init__(self, request: RecallRequest, source: Source, query: Query, report: Report) -> None:
        self.request, self.source, self.query, self.report = request, source, query, report
        self.hits: dict[str, Hits] = {}

    def candidates(self) -> Table:
        with self.report.stage("parallel_retrieval"):
            measures = self.by_query()
        with self.report.stage("expansion"):
            table = Table(measures, self.hits)
            return Table(self.by_best_hits(table, measures), self.hits) if len(table) else table

    def run(self, name: str, arm: Callable[[], Hits]) -> None:
        if name not in self.report.skipped:
            with self.report.stage(f"{name}_arm"):
                self.hits[name] = arm()

    def by_query(self) -> Measures:
        source, query, effort, window = self.source, self.query, self.request.effort, self.query.window
        size = (
            len(source.columns)
            if source.is_whole
            else filling.fill_for_query(source, query, effort, self.report)
        )
        question = Question(
            vectors=query.vectors,
            baseline=query.baseline,
            term_weights=query.term_weights,
            rarities=query.rarities,
            mean_length=source.mean_length,
            scope_size=size,
            now=source.scope.as_of or self.request.now,
            window=(wall_clock_days(window.start), wall_clock_days(window.end)) if window else None,
            intent=query.intent,
            has_topic=query.has_topic,
            names=query.names,
            spreads=None if source.is_whole else filling.sampled_spreads(source, query.vectors),
        )
        measures = self.measured(question)
        if len(query.vectors):
            self.run("semantic", partial(arms.semantic, measures, effort.per_arm))
        if query.term_weights:
            self.run("keyword", partial(arms.keyword, measures, effort.per_arm))
        if question.window:
            self.run("temporal", partial(arms.temporal, measures, question.window, effort.in_window))
        return measures

    def measured(self, question: Question) -> Measures:
        columns, named = self.source.columns, self.query.speakers
        voices = [voice for name, voice in columns.speakers.items() if fold(name) in named] if named else []
        return Measures(columns, replace(question, voices=voices))

    def by_best_hits(self, table: Table, measures: Measures) -> Measures:
        source, effort, points = self.source, self.request.effort, rough_points(table)
        rows = best_rows(points, np.arange(len(table)), len(table))
        rows = rows[first_copies(table, rows)][: effort.expanded]
        follows_graph = source.scope.bank.config.enable_graph_retrieval
        seeds = self.seeds(table, rows[: graph.SEEDS], points) if follows_graph else []
        kinds = self.personal_arms(table)
        if not source.is_whole:
            filling.fill_around(source, self.query, table.ids[rows], seeds, kinds, self.report)
            measures = self.measured(table.question)
        if seeds:
            self.run("graph", partial(graph.graph, source.columns, seeds, table.question, effort.by_graph))
        self.run("context", partial(arms.context, source.columns, table.ids[rows]))
        for kind, limit in kinds.items():
            self.run(kind, partial(arms.personal, measures, kind, limit))
        return measures

    def seeds(self, table: Table, rows: Column, points: Column) -> list[graph.Seed]:
        words = graph.words_of(table.columns, table.ids[rows], table.question)
        counts, _ = self.source.vocabulary([word for own in words for word in own])
        return [
            graph.seed_of(table.ids.item(row), points[rows[0]] - points[row], own, counts, self.source.size)
            for row, own in zip(rows.tolist(), words, strict=True)
        ]

    def personal_arms(self, table: Table) -> dict[str, int]:
        """Returns each with its limit. Where the semantic arm has given the whole scope, there are none."""
        query, per_arm, kinds = self.query, self.request.effort.per_arm, {}
        if len(query.vectors) and table.question.scope_size >= per_arm:
            if table.by_machine.any() and not query.intent.about_assistant:
                kinds["said_by_user"] = per_arm // 2
            kinds["lasting"] = per_arm // (4 if query.intent.recollects else 2)
        return kinds
