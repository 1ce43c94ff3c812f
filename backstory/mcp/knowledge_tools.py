"""The tools for the knowledge base. Names and inputs are Hindsight's."""

from typing import Any

from pydantic import Field

from backstory.mcp.calling import BankTool
from backstory.mcp.memory_tools import Object, Within, Words


class GetKnowledgeBaseTree(Within):
    """List the knowledge base's folders and pages. A page is a summary that is kept up to date."""

    route = "GET knowledge-base/tree"


class SearchKnowledgeBase(Within):
    """Find pages of the knowledge base. Read one with `get_knowledge_page`."""

    route = "GET knowledge-base/search"

    query: str
    limit: int = 10

    def sent(self, given: dict[str, Any]) -> dict[str, Any]:
        return {"q": given.pop("query")} | given


class GetKnowledgePage(Within):
    """One page of the knowledge base, as Markdown."""

    route = "GET knowledge-base/pages/{page_id}"

    page_id: str

    def shown(self, reply: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in reply.items() if name != "body"}


class CreateKnowledgeFolder(BankTool):
    """Make a folder in the knowledge base."""

    route = "POST knowledge-base/folders"

    name: str
    parent_id: str | None = Field(None, description="Its folder. By default, the top.")


class PageFields(BankTool):
    parent_id: str | None = Field(None, description="Its folder, or `root` for the top.")
    tags: Words = Field(None, description="The page reads only memories that have all of these.")
    max_tokens: int | None = None
    trigger: Object = Field(None, description="How it is refreshed, such as `mode` or `refresh_cron`.")
    refresh_after_consolidation: bool | None = Field(None, description="Refresh it as memory changes.")

    def sent(self, given: dict[str, Any]) -> dict[str, Any]:
        if (follows := given.pop("refresh_after_consolidation", None)) is not None:
            given["trigger"] = given.get("trigger", {}) | {"refresh_after_consolidation": follows}
        return given | ({"parent_id": None} if given.get("parent_id") == "root" else {})


class CreateKnowledgePage(PageFields):
    """Make a page that answers a standing question. The server writes it in the background, from memory."""

    route = "POST knowledge-base/pages"

    name: str
    source_query: str = Field(description="The question that the page answers.")


class UpdateKnowledgeNode(PageFields):
    """Rename or move a folder or a page, or change what a page asks."""

    route = "PATCH knowledge-base/nodes/{node_id}"
    destroys = True

    node_id: str
    name: str | None = None
    source_query: str | None = None


class DeleteKnowledgeNode(BankTool):
    """Delete a page, or a folder with all that is in it, for good. The memories stay."""

    route = "DELETE knowledge-base/nodes/{node_id}"
    destroys = True

    node_id: str


TOOLS = (
    GetKnowledgeBaseTree,
    SearchKnowledgeBase,
    GetKnowledgePage,
    CreateKnowledgeFolder,
    CreateKnowledgePage,
    UpdateKnowledgeNode,
    DeleteKnowledgeNode,
)
