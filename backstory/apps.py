from django.apps import AppConfig
from django.contrib.admin import apps


class BackstoryConfig(AppConfig):
    name = "backstory"
    default = True

    def ready(self) -> None:
        from backstory import operation_handlers  # it imports the models

        operation_handlers.register()


class AdminConfig(apps.AdminConfig):
    default = False
    default_site = "backstory.admin_site.Site"
