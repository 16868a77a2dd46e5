from django.urls import path

from annotate.tracing import api, endpoint, views

_PAGE = "projects/<str:slug>/imports"
_API = "api/v1/projects/<str:slug>"

urlpatterns = [
    path(f"{_API}/otlp{endpoint.SUFFIX}", endpoint.receive, name="otlp"),
    path(f"{_PAGE}/traces/", views.traces, name="traces"),
    path(f"{_PAGE}/traces/<str:trace_id>/", views.trace, name="trace"),
    path(f"{_PAGE}/tracing/", views.masking, name="trace-masking"),
    path(
        f"{_PAGE}/tracing/tokens/<int:token_id>/revoke/",
        views.revoke_token,
        name="revoke-sending-token",
    ),
    path(f"{_API}/tracing/", api.Tracing.as_view(), name="api-tracing"),
    path(f"{_API}/tracing/tokens/", api.SendingTokens.as_view(), name="api-sending-tokens"),
    path(
        f"{_API}/tracing/tokens/<int:token_id>/",
        api.OneSendingToken.as_view(),
        name="api-sending-token",
    ),
    path(f"{_API}/traces/", api.Traces.as_view(), name="api-traces"),
    path(f"{_API}/traces/<str:trace_id>/", api.OneTrace.as_view(), name="api-trace"),
    path(f"{_API}/traces/<str:trace_id>/spans/", api.Spans.as_view(), name="api-trace-spans"),
]
