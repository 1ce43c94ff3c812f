"""Wraps the models that Backstory calls: the embedder, the reranker and the LLM."""
