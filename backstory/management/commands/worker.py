import time
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand

from backstory.hosting import schedules, startup
from backstory.hosting.cluster import Cluster


class Command(BaseCommand):
    help = "Run the background workers alone. `serve` runs them with the web server."

    def handle(self, *args: Any, **options: Any) -> None:
        startup.wait_for_database()
        startup.migrate()
        schedules.install()
        startup.fetch_models(with_reranker=False)
        cluster = Cluster()
        try:
            with suppress(KeyboardInterrupt):
                while True:
                    cluster.watch()
                    time.sleep(1)
        finally:
            cluster.stop()
