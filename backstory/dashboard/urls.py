import re

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path, register_converter
from django.views.i18n import set_language

from backstory.dashboard import (
    banks,
    checks,
    contents,
    context,
    entities,
    explorer,
    forget,
    graphs,
    knowledge,
    operation,
    operations,
    profile,
    recall_log,
    retain_and_reflect,
    tokens,
)
from backstory.dashboard.login import LoginForm


class BankId:
    """Any id as one step of a path. The server decodes `%2F` before routing, and a browser drops `..`."""

    regex = r"[^/\x00]+"

    def to_python(self, value: str) -> str:
        return re.sub(r"~(2F|7E|2E|0A)", lambda escape: chr(int(escape[1], 16)), value)

    def to_url(self, value: object) -> str:
        return re.sub(r"[/~\n]|^\.", lambda found: f"~{ord(found[0]):02X}", str(value))


register_converter(BankId, "bank")

in_bank = [
    path("", banks.Overview.as_view(), name="bank"),
    path("retain/", retain_and_reflect.Retain.as_view(), name="retain"),
    path("upload", retain_and_reflect.Upload.as_view(), name="upload"),
    path("reflect/", retain_and_reflect.Reflect.as_view(), name="reflect"),
    path("context/", context.AgentContext.as_view(), name="context"),
    path("profile/", profile.Profile.as_view(), name="profile"),
    path("knowledge/", knowledge.KnowledgeBase.as_view(), name="knowledge"),
    path("knowledge/<int:key>/", knowledge.OneNode.as_view(), name="knowledge-node"),
    path("explorer/", explorer.Explorer.as_view(), name="explorer"),
    path("compare/", explorer.Compare.as_view(), name="compare"),
    path("recalls/", recall_log.KeptRecalls.as_view(), name="recalls"),
    path("checks/", checks.Checks.as_view(), name="checks"),
    path("memories/", contents.Memories.as_view(), name="memories"),
    path("memories/<uuid:memory_id>/", contents.OneMemory.as_view(), name="memory"),
    path("documents/", contents.Documents.as_view(), name="documents"),
    path("documents/<int:key>/", contents.OneDocument.as_view(), name="document"),
    path("entities/", entities.Entities.as_view(), name="entities"),
    path("entities/<uuid:entity_id>/", entities.OneEntity.as_view(), name="entity"),
    path("forget/", forget.Forget.as_view(), name="forget"),
    path("operations/<int:key>/", operation.OneOperation.as_view(), name="operation"),
    path("graph/", graphs.MemoryGraph.as_view(), name="memory-graph"),
    path("graph/entities/", graphs.EntityGraph.as_view(), name="entity-graph"),
]

urlpatterns = [
    path("", banks.Banks.as_view(), name="home"),
    path(
        "login/", LoginView.as_view(template_name="dashboard/login.html", form_class=LoginForm), name="login"
    ),
    path("logout/", LogoutView.as_view(next_page="login"), name="logout"),
    path("language/", set_language, name="language"),
    path("operations/", operations.Dashboard.as_view(), name="operations"),
    path("operations/tokens/", tokens.Tokens.as_view(), name="tokens"),
    path("banks/<bank:bank_id>/", include(in_bank)),
]
