"""What the pages call the things that the code and the API have names for."""

from django.utils.translation import gettext_lazy as _

from recall.recall_log import TOTAL

TYPES = {
    "world": _("World"),
    "experience": _("Experience"),
    "observation": _("Observation"),
    "opinion": _("Opinion"),
}
ORIGINS = {
    "passage": _("Passage"),
    "fact": _("Fact"),
    "translation": _("Translation"),
    "curated": _("Corrected fact"),
    "consolidation": _("Consolidated"),
    "reflection": _("Reflected"),
}
STATES = {"valid": _("Holds"), "superseded": _("No longer true"), "invalidated": _("Never true")}
PERIODS = STATES | {"later": _("Not yet true")}
LINKS = {
    "entity": _("Shared entity"),
    "semantic": _("Similar meaning"),
    "caused_by": _("Cause"),
    "source": _("Source"),
    "temporal": _("Close in time"),
    "words": _("Shared rare words"),
}
ARMS = {
    "semantic": _("Semantic"),
    "keyword": _("Keyword"),
    "graph": _("Graph"),
    "temporal": _("Temporal"),
    "context": _("Neighbours"),
    "said_by_user": _("The user's words"),
    "lasting": _("What people told of themselves"),
}
STAGES = {
    "index": _("Get the index"),
    "read_dates": _("Read dates"),
    "read_terms": _("Read terms"),
    "read_intent": _("Read intent"),
    "generate_query_embedding": _("Embed the query"),
    "parallel_retrieval": _("Search"),
    **{f"{arm}_arm": ARMS[arm] for arm in ("semantic", "keyword", "temporal")},
    "expansion": _("Expand"),
    **{f"{arm}_arm": ARMS[arm] for arm in ("graph", "context", "said_by_user", "lasting")},
    "fusion": _("Fuse"),
    "reranking": _("Rerank"),
    "scoring": _("Score and boost"),
    "token_filtering": _("Spend the budget"),
    TOTAL: _("Whole recall"),
}
SIGNALS = {
    "semantic": _("Meaning is close"),
    "keyword": _("Keywords (BM25)"),
    "coverage": _("Rare terms, here or nearby"),
    "complete": _("Has every term"),
    "identifier": _("Has the exact identifier"),
    "speaker": _("Said by whom the query names"),
    "role": _("The user's words, or the assistant's"),
    "profile": _("Says who the user is"),
    "time": _("In the date window"),
    "graph": _("Reached from a best hit"),
    "neighbour": _("A neighbouring turn matches"),
    "sitting": _("Its session matches"),
    "size": _("Length"),
    "novelty": _("Brought new words"),
    "asking": _("Asks rather than states"),
    "dated": _("Mentions a date"),
    "personal": _("Its speaker talks about themselves"),
    "reply": _("Part of an assistant's reply"),
    "standing": _("A standing instruction or preference"),
    "thread": _("Part of a matching thread"),
    "variety": _("Behind others of its session or reply"),
    "opening": _("Its place in its message"),
    "topic": _("Bears on the topic"),
    "told": _("Tells something of the speaker's life"),
    "learned": _("Learned from the signals together"),
    "match": _("Its match, beside the others'"),
    "age": _("Age"),
    "likeness": _("Likeness to the other candidates"),
    "best_match": _("Kept first as the best match"),
    "newer": _("Replaces another statement"),
    "timeline": _("Place on its timeline"),
    "rrf": _("Reciprocal ranks"),
    "interleave": _("Interleaved ranks"),
    "reranker": _("Reranker"),
}
OUTCOMES = {
    "returned": _("Returned"),
    "invalidated": _("Never true"),
    "corrected": _("Corrected"),
    "superseded": _("No longer true"),
    "arm_off": _("An arm was off"),
    **dict.fromkeys(["tags", "filters", "types", "as_of"], _("Out of scope")),
    "no_arm": _("In no arm"),
    "not_fused": _("Lost in fusion"),
    "floor": _("Below a minimum score"),
    "repeat": _("Dropped as a repeat"),
    "deferred": _("Moved behind its facts"),
    "long_reply": _("Moved behind other messages"),
    "limit": _("Ranked too low"),
    "budget": _("Cut by the token budget"),
}
ROLES = {"source": _("Source"), "echo": _("Echo"), "against": _("Against"), "read": _("Read beside it")}
SPEAKER_ROLES = {
    "user": _("The user"),
    "assistant": _("The assistant"),
    "tool": _("A tool"),
    "system": _("The system prompt"),
    "other": _("Anybody else"),
}
HISTORY = {
    "created": _("Created"),
    "updated": _("Updated"),
    "reinforced": _("Reinforced"),
    "weakened": _("Weakened"),
    "restored": _("Restored"),
    "superseded": _("Superseded"),
    "invalidated": _("Invalidated"),
}
STATUSES = {
    "pending": _("Pending"),
    "processing": _("Running"),
    "completed": _("Completed"),
    "failed": _("Failed"),
    "cancelled": _("Cancelled"),
}
KINDS = {
    "batch_retain": _("Retain"),
    "extract": _("Extract facts"),
    "index": _("Index"),
    "vector_index": _("Build the vector index"),
    "consolidation": _("Consolidate"),
    "graph_maintenance": _("Relink"),
    "file_convert_retain": _("Read a file"),
    "export_bank": _("Export"),
    "export_documents": _("Export documents"),
    "import_bank": _("Import"),
    "import_documents": _("Import documents"),
    "clone_bank": _("Clone"),
    "reembed": _("Embed again"),
    "reindex": _("Index again"),
    "webhook_delivery": _("Call a webhook"),
    "refresh_mental_model": _("Refresh a mental model"),
}
PARTS = {
    "database": _("Database"),
    "embeddings": _("Embeddings"),
    "sentences": _("Model of sentences"),
    "reranker": _("Reranker"),
    "llm": _("LLM"),
    "workers": _("Workers"),
    "disk": _("Disk"),
    "queue": _("Queue"),
    **dict.fromkeys(["operations", "failures"], _("Operations")),
    "consolidation": _("Consolidation"),
    "banks": _("Banks"),
}
FLOORS = {"final": _("Final"), "reranker": _("Reranker"), "semantic": _("Semantic"), "keyword": _("Keyword")}
TAG_MATCHES = {
    "any": _("Any, or untagged"),
    "all": _("All, or untagged"),
    "any_strict": _("Any of them"),
    "all_strict": _("All of them"),
    "exact": _("Exactly these"),
}
TIME_FIELDS = {
    "mentioned_at": _("Said at"),
    "occurred_start": _("Happened from"),
    "occurred_end": _("Happened until"),
    "created_at": _("Created"),
    "updated_at": _("Updated"),
}
CHOICES = {
    "concise": _("Concise"),
    "verbose": _("Every detail"),
    "custom": _("By the instructions"),
    "verbatim": _("In the same words"),
    "chunks": _("No LLM"),
    "show": _("Show it"),
    "mark": _("Mark it"),
    "omit": _("Omit it"),
    "sum": _("Sum"),
    "rrf": _("Reciprocal ranks"),
    "interleave": _("Interleave"),
}
PURPOSES = {
    "retain": _("Extract facts"),
    "consolidation": _("Consolidate"),
    "reflect": _("Reflect"),
    "refresh_mental_model": _("Refresh a mental model"),
    "dry_run_extract": _("A dry run"),
    "health": _("A test"),
}
CALL_STATUSES = {"started": _("No answer yet"), "success": _("Answered"), "error": _("Failed")}
PROGRESS = {
    "storing": _("Chunks stored"),
    "embedding": _("Memories embedded"),
    "reembedding": _("Memories embedded"),
    "extracting": _("Chunks read by the LLM"),
    "consolidating": _("Facts read"),
    "relinking": _("Memories linked again"),
    "reindexing": _("Memories indexed again"),
    "recutting": _("Documents cut again"),
}
RESULTS = {
    "items_count": _("Items given"),
    "unit_ids_count": _("Memories added"),
    "memories_added": _("Memories added"),
    "documents_imported": _("Documents imported"),
    "documents_skipped": _("Documents skipped"),
    "documents_replaced": _("Documents replaced"),
    "facts_count": _("Facts drawn"),
    "chunks_read": PROGRESS["extracting"],
    "units_embedded": PROGRESS["embedding"],
    "facts_read": PROGRESS["consolidating"],
    "observations_created": _("Observations made"),
    "observations_updated": _("Observations changed"),
    "facts_set_aside": _("Facts set aside"),
    "units_relinked": PROGRESS["relinking"],
    "units_reindexed": PROGRESS["reindexing"],
    "documents_recut": PROGRESS["recutting"],
}
PART_STATES = {"off": _("Off"), "unknown": _("Unknown")}
ENTITY_KINDS = {
    "person": _("Person"),
    "organisation": _("Organisation"),
    "place": _("Place"),
    "product": _("Product"),
    "concept": _("Concept"),
    "other": _("Other"),
}
FORGET_REASONS = {
    "match": _("It fits"),
    "heading": _("In its heading or title"),
    "context": _("In its context or metadata"),
    "reply": _("A reply to one that fits"),
    "follows": _("It may go on about the same"),
}
