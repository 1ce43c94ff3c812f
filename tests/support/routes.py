import re

from django.urls import URLResolver

from backstory.api.urls import urlpatterns


def routes(bank, patterns=urlpatterns, prefix="/"):
    """Every method of every route, from the URL patterns themselves."""
    for pattern in patterns:
        path = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(bank, pattern.url_patterns, path)
            continue
        path = re.sub(
            r"<.+?>", "d", path.replace("<str:bank_id>", bank).replace("<path:chunk_id>", f"{bank}_d_0")
        )
        view = pattern.callback.view_class
        yield from ((m.upper(), path) for m in ("get", "post", "put", "patch", "delete") if hasattr(view, m))
