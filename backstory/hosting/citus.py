"""Checks a Citus cluster, and distributes the database over it."""

from collections.abc import Callable

from django.apps import apps
from django.db import connection, transaction

from backstory.hosting.conda import PostgresError
from memory.db import sql
from memory.schema import sharding

MIN_CITUS = 14
VERSION = """
SELECT (SELECT extversion FROM pg_extension WHERE extname = 'citus') AS installed,
       current_setting('citus.version', true) IS NOT NULL AS is_loaded
"""
NODES = """
SELECT nodeid AS key, groupid = 0 AS is_coordinator, shouldhaveshards AS takes_shards,
       nodename || ':' || nodeport AS address,
       (SELECT count(*) FROM pg_dist_placement JOIN pg_dist_shard USING (shardid)
        WHERE groupid = node.groupid AND logicalrelid = to_regclass('banks')) AS shards
FROM pg_dist_node node WHERE isactive AND noderole = 'primary' ORDER BY groupid
"""
ASK_NODES = "SELECT nodeid AS key, success, result FROM run_command_on_all_nodes(%(question)s)"
# Each node answers with what is wrong with it, or with nothing.
NODE_PROBLEM = """
SELECT concat_ws(', and ',
    CASE WHEN 'vector' NOT IN (SELECT name FROM pg_available_extensions) THEN 'it lacks pgvector' END,
    CASE WHEN current_setting('wal_level') <> 'logical' THEN 'it needs wal_level = logical' END,
    CASE WHEN current_setting('max_locks_per_transaction')::int < 256
         THEN 'it needs max_locks_per_transaction = 256' END
)
"""
PLACEMENTS = "SELECT shardid, groupid FROM pg_dist_placement ORDER BY 1, 2"


def lack_of_citus() -> str:
    """Returns why this database is no coordinator that Backstory can use, or nothing if it is one."""
    [found] = sql.run(VERSION, {})
    if not found.is_loaded:
        return "This PostgreSQL has no Citus. Install it, and put citus first in shared_preload_libraries."
    if not found.installed:
        return "This database lacks the extension. Run CREATE EXTENSION citus in it on every node."
    if int(found.installed.split(".")[0]) < MIN_CITUS:
        return f"This is Citus {found.installed}. Upgrade to {MIN_CITUS} or later."
    if not any(node.is_coordinator for node in sql.run(NODES, {})):
        return (
            "This node is in no cluster yet. If it is to be the coordinator, run"
            " SELECT citus_set_coordinator_host('HOST', PORT) on it."
        )
    if not sql.run("SELECT citus_is_coordinator() AS yes", {})[0].yes:
        return "This node is a worker. Set BACKSTORY_DATABASE_URL to the coordinator."
    return ""


def node_problems() -> list[str]:
    addresses = {node.key: node.address for node in sql.run(NODES, {})}
    answers = sql.run(ASK_NODES, {"question": NODE_PROBLEM})
    return [f"Node {addresses[one.key]}: {one.result}." for one in answers if one.result or not one.success]


def problems() -> list[str]:
    """Returns all that stands in the way of distributing, each with how to mend it."""
    if lack := lack_of_citus():
        return [lack]
    has_room = any(node.takes_shards for node in sql.run(NODES, {}))
    no_worker = [] if has_room else ["There is no worker. Run SELECT citus_add_node('HOST', PORT) for each."]
    return no_worker + node_problems()


def layout() -> str:
    """Says how many shards each node has."""
    nodes = [node for node in sql.run(NODES, {}) if node.takes_shards or node.shards]
    return ", ".join(f"{node.address} has {node.shards} shards" for node in nodes)


def shard_count() -> int:
    return sum(node.shards for node in sql.run(NODES, {}))


def placements() -> list[tuple[int, int]]:
    return sql.run(PLACEMENTS, {})


def model_tables() -> list[str]:
    return [model._meta.db_table for model in apps.get_models()]


def distribute(shards: int = sharding.SHARDS, begin: Callable[[str], object] = str) -> None:
    """Distributes whatever is not yet, in one transaction, so that a failure changes nothing."""
    if found := problems():
        raise PostgresError("\n".join(found))
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        for statement in sharding.settings():
            cursor.execute(statement)
        for step in sharding.plan(model_tables(), shards):
            begin(step.summary)
            for statement in step.statements:
                cursor.execute(statement)
    connection.close()  # it remembers the kind of database
