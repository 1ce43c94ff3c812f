from django.apps import AppConfig
from django.contrib.admin import apps
from django.db.backends.signals import connection_created

from backstory.hosting import addresses
from backstory.observability import traces


class BackstoryConfig(AppConfig):
    name = "backstory"
    default = True

    def ready(self) -> None:
        from backstory import operation_handlers  # it imports the models

        operation_handlers.register()
        traces.start()
        connection_created.connect(addresses.try_this_host_first)


class AdminConfig(apps.AdminConfig):
    default = False
    default_site = "backstory.admin_site.Site"
