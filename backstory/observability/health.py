"""Checks of the parts that recall and retain depend on, for `/health` and `backstory doctor`."""

from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.db import Error, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from backstory.hosting import citus, database_log, locales
from backstory.hosting.postgres import MIN_PGVECTOR, SAFE_PGVECTOR, version_of
from memory.db import replica, sql
from memory.db.distributed import is_distributed
from memory.db.replica import REPLICA
from memory.errors import Unavailable
from memory.models import Bank, Embedding, Operation, Status
from memory.operations.capacity import lack_of_disk
from memory.operations.worker import live_workers
from memory.providers.embedding import embedder, embedder_named
from memory.providers.reliability import record_of_the_model
from memory.providers.reranking import reranker
from memory.providers.sentence_model import sentence_model
from memory.schema import sharding
from memory.understanding.sentences import VERSION

EXTENSIONS = ("vector", "pg_trgm", "btree_gin", "btree_gist")
UPDATE_DATABASE = "Stop Backstory, and run `backstory update-database`."
MIN_POSTGRESQL = 150000
EVERY_SHARD, SHARD_MILLISECONDS = "SELECT count(*) FROM banks WHERE id < 0", 1000


@dataclass(frozen=True)
class Finding:
    part: str
    detail: str
    remedy: str = ""  # empty when all is well
    serious: bool = True
    state: Literal["", "off", "unknown"] = ""  # of a part that is neither known to work nor failing

    @property
    def ok(self) -> bool:
        return not self.remedy


def check_database() -> Finding:
    try:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT current_setting('server_version'), current_setting('server_version_num')::int"
            )
            version, number = cursor.fetchone()
    except Error as error:
        return Finding(
            "database", " ".join(str(error).split()), "Start PostgreSQL, or correct BACKSTORY_DATABASE_URL."
        )
    remedy = "Use PostgreSQL 15 or later." if number < MIN_POSTGRESQL else ""
    return Finding("database", f"PostgreSQL {version}", remedy)


def check_extensions() -> Finding:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT name, coalesce(installed_version, default_version)"
            " FROM pg_available_extensions WHERE name = ANY(%s)",
            [list(EXTENSIONS)],
        )
        versions = dict(cursor.fetchall())
    if missing := [name for name in EXTENSIONS if name not in versions]:
        return Finding(
            "extensions",
            f"missing: {', '.join(missing)}",
            "Install pgvector and PostgreSQL's contrib package.",
        )
    detail = ", ".join(f"{name} {versions[name]}" for name in EXTENSIONS)
    if (pgvector := version_of(versions["vector"])) >= SAFE_PGVECTOR:
        return Finding("extensions", detail)
    own = "Install a later one, run `ALTER EXTENSION vector UPDATE`, and REINDEX the HNSW indexes."
    how = own if settings.BACKSTORY.database_url else UPDATE_DATABASE
    if pgvector < MIN_PGVECTOR:
        return Finding("extensions", detail, f"Backstory needs pgvector 0.8 or later. {how}")
    why = "Before pgvector 0.8.4, a vacuum can damage a large bank's vector index or fail its inserts."
    return Finding("extensions", detail, f"{why} {how}", serious=False)


def check_locale() -> Finding | None:
    """Checks that names in other alphabets have trigrams, by which their spellings are matched."""
    letters = "SELECT letter FROM unnest(%(all)s::text[]) letter WHERE show_trgm(letter) = '{}'"
    if not (unknown := [row.letter for row in sql.run(letters, {"all": list(locales.LETTERS)})]):
        return None
    [(ctype,)] = sql.run("SELECT datctype FROM pg_database WHERE datname = current_database()", {})
    remedy = "Back up, and restore into a database whose LC_CTYPE knows them, such as C.UTF-8 on Linux."
    if not settings.BACKSTORY.database_url and locales.better_than(ctype):
        remedy = UPDATE_DATABASE
    detail = f"With LC_CTYPE {ctype}, names with letters like {', '.join(unknown)} match only if identical"
    return Finding("locale", detail, remedy, serious=False)


def check_database_log() -> Finding | None:
    if not (statements := database_log.missing_settings()):
        return None
    remedy = f"Have a superuser run: {'; '.join(statements)};"
    return Finding("log", "After an error, PostgreSQL's log can keep users' text", remedy, serious=False)


def check_migrations() -> Finding:
    executor = MigrationExecutor(connection)
    if plan := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return Finding(
            "schema",
            f"{len(plan)} migrations are not applied",
            "Run `backstory serve` or `backstory migrate`.",
        )
    return Finding("schema", "up to date")


def check_embeddings(wait: float | None = 0) -> Finding:
    try:
        embedder().check(wait)
    except Unavailable as error:
        setting = "BASE_URL" if settings.BACKSTORY.embedding_base_url else "MODEL"
        return Finding(
            "embeddings",
            str(error),
            _("Check %(setting)s, and that it can be reached. Recall works without embeddings meanwhile.")
            % {"setting": f"BACKSTORY_EMBEDDING_{setting}"},
        )
    return Finding("embeddings", embedder().name)


def check_reranker(wait: float | None = 0) -> Finding:
    if not (model := reranker()):
        return Finding("reranker", _("Off"), state="off")
    try:
        model.check(wait)
    except Unavailable as error:
        return Finding("reranker", str(error), _("Check BACKSTORY_RERANKER_MODEL, or set it to none."))
    return Finding("reranker", model.name)


def check_sentence_model(wait: float | None = 0) -> Finding:
    try:
        sentence_model(wait)
    except Unavailable as error:
        advice = _("It needs the default embedding model's files. Until then, new text reaches no profile.")
        return Finding("sentences", str(error), advice)
    return Finding("sentences", _("Version %(number)d") % {"number": VERSION})


def check_workers() -> Finding:
    if count := live_workers().count():
        return Finding("workers", _("Workers alive: %(count)d") % {"count": count})
    return Finding(
        "workers",
        _("None is running, so async retains wait."),
        _("Run `backstory serve` or `backstory worker`."),
    )


def check_disk() -> Finding | None:
    lack = lack_of_disk()
    return (
        Finding("disk", lack, _("Free some space. Until then, retains are refused and workers wait."))
        if lack
        else None
    )


def check_replica(name: str = REPLICA) -> Finding:
    """Checks one replica. Where several are named, one may be the primary for now."""
    setting, is_alone = connections[name].settings_dict, len(replica.names()) == 1
    which = "" if is_alone else f"{setting['HOST']}:{setting['PORT'] or 5432} is "
    try:
        with connections[name].cursor() as cursor:
            cursor.execute("SELECT pg_is_in_recovery()")
            [follows] = cursor.fetchone()
    except Error as error:
        remedy = "Start it, or correct BACKSTORY_REPLICA_URL. Recall reads elsewhere meanwhile."
        return Finding("replica", " ".join(str(error).split()), remedy, serious=False)
    if follows or not is_alone:
        return Finding("replica", which + ("a standby" if follows else "a primary"))
    return Finding("replica", "it is not a standby", "Point BACKSTORY_REPLICA_URL at a streaming replica.")


def reach_shards() -> Finding | None:
    """Asks every shard, quickly enough for a probe. The caller has no key, so no node is named."""
    if not is_distributed():
        return None
    try:
        sql.run(EVERY_SHARD, {}, {"statement_timeout": SHARD_MILLISECONDS})
    except Error:
        return Finding("shards", "A worker of Citus does not answer", "`backstory doctor` names it.")
    return None


def check_shards() -> Finding:
    """Checks each node of a distributed database."""
    if problems := citus.node_problems():
        return Finding("shards", " ".join(problems), "Start or mend it. Banks on other nodes work meanwhile.")
    if sharding.undistributed(citus.model_tables()):
        return Finding("shards", "a table of the banks is not distributed", "Run `backstory distribute`.")
    return Finding("shards", citus.layout())


def check_bank_models(banks: QuerySet[Bank]) -> Finding | None:
    if not (other := banks.exclude(embedding_model__in=["", embedder().name]).first()):
        return None
    return Finding(
        "banks",
        _("“%(bank)s” was embedded with %(model)s.") % {"bank": other, "model": other.embedding_model},
        _("Run `backstory reembed --all`, or set BACKSTORY_EMBEDDING_MODEL back to that model."),
        serious=not embedder_named(other.embedding_model),  # it has no semantic search meanwhile
    )


def check_banks() -> Finding:
    if finding := check_bank_models(Bank.objects.all()):
        return finding
    if failed := Operation.objects.filter(status=Status.FAILED, is_dismissed=False).count():
        return Finding(
            "banks",
            f"{failed} operation(s) failed",
            "The dashboard shows each one's cause; retry or dismiss it there.",
            False,
        )
    if waiting := Embedding.objects.filter(vector__isnull=True).count():
        return Finding(
            "banks", f"{waiting} memories wait for a vector", "A running worker adds them by itself.", False
        )
    return Finding("banks", f"{Bank.objects.count()} in good order")


def check_llm_record() -> Finding | None:
    """Returns a finding if the LLM's facts or decisions often fail the checks."""
    if not (record := record_of_the_model()).is_poor:
        return None
    counts = {
        "model": settings.BACKSTORY.llm_model,
        "facts": round(100 * record.shares_dropped[0]),
        "calls": round(100 * record.shares_dropped[1]),
    }
    detail = _(
        "%(model)s: %(facts)d%% of its latest facts were dropped,"
        " and %(calls)d%% of its consolidations had a wrong answer."
    )
    remedy = _("It is now given simpler tasks, and believed less. For better facts, use a larger model.")
    return Finding("llm", detail % counts, remedy, serious=False)
