"""The web server's database connections. A request has one only while it runs."""

import threading
import time

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg_pool import ConnectionPool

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
        threading.Thread(target=tend, args=[connections[name].pool], daemon=True).start()  # type: ignore[attr-defined]


def tend(pool: ConnectionPool) -> None:
    """Replaces a pool's dead connections.

    Left alone, a pool finds them one by one, and backs off for minutes after a restart.
    """
    while True:
        time.sleep(TEND_SECONDS)
        lately = pool.pop_stats()
        if not pool.closed and (lately.get("returns_bad") or lately["pool_size"] < pool.min_size):
            pool.check()
