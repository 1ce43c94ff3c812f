"""The web server's database connections. A request has one only while it runs."""

import threading
import time
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg_pool import ConnectionPool

from backstory.hosting import addresses

PATIENCE, WITH_A_REPLICA = 10, 1  # seconds to wait for a connection; the primary can stand in for a replica
TEND_SECONDS = 0.5


def use_pools() -> None:
    for name in connections:
        connections[name].close()
        connections[name].settings_dict["CONN_MAX_AGE"] = 0
        connections[name].settings_dict["OPTIONS"]["pool"] = {
            "min_size": 2,
            "max_size": settings.BACKSTORY.connections_per_web_process,
            "timeout": PATIENCE if name == DEFAULT_DB_ALIAS else WITH_A_REPLICA,
            "reconnect_timeout": 1,
        }
        tended = connections[name].pool, connections[name].settings_dict  # type: ignore[attr-defined]
        threading.Thread(target=tend, args=tended, daemon=True).start()


def tend(pool: ConnectionPool, setting: dict[str, Any]) -> None:
    """Replaces a pool's dead connections.

    Left alone, a pool finds them one by one, and backs off for minutes after a restart.
    """
    while True:
        time.sleep(TEND_SECONDS)
        lately = pool.pop_stats()
        if lately.get("connections_errors"):
            addresses.try_other_hosts_first(setting, pool)
        if not pool.closed and (lately.get("returns_bad") or lately["pool_size"] < pool.min_size):
            pool.check()
