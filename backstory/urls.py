from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from backstory.api.openapi import api_page, openapi_file
from backstory.mcp.http import McpView

urlpatterns = [
    path("", include("backstory.api.urls")),
    re_path(r"^mcp/?$", McpView.as_view()),
    re_path(r"^mcp/(?P<bank_id>[^/]+)/?$", McpView.as_view()),
    re_path(r"^mcp-lean/?$", McpView.as_view(is_lean=True)),
    re_path(r"^mcp-lean/(?P<bank_id>[^/]+)/?$", McpView.as_view(is_lean=True)),
    path("openapi.json", openapi_file, name="openapi"),
    path("docs", api_page, name="api-page"),
    path("docs/", RedirectView.as_view(pattern_name="api-page")),
    path("admin/", admin.site.urls),
    path("", include("backstory.dashboard.urls")),
]

handler400 = "backstory.error_views.bad_request"
handler403 = "backstory.error_views.forbidden"
handler404 = "backstory.error_views.no_route"
handler500 = "backstory.error_views.server_error"
