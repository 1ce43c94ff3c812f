"""Signs and sends one delivery. It follows no redirect, uses no proxy, and does not read the reply's body."""

import hmac
import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from datetime import timedelta
from http.client import HTTPConnection, HTTPException
from urllib.parse import quote, urlencode, urlsplit

from django.db.models import F
from django.db.models.functions import Now

from memory.errors import Invalid, Unavailable
from memory.models import Operation, Status, Webhook, WebhookDelivery
from memory.operations.job import Failed, Job
from memory.webhooks import guard
from memory.webhooks.registry import HttpConfig

BACK_OFF_SECONDS = (5, 300, 1800, 7200, 18_000)
HELD_BACK = timedelta(minutes=1)
DELIVERIES_KEPT = timedelta(days=30)
FRAMING = {"host", "content-length", "transfer-encoding", "connection"}  # headers a webhook may not set
URL_MARKS = "%/:=&?~+!$,;'@()*[]"


def run(job: Job) -> None:
    rows = WebhookDelivery.objects.filter(operation=job.operation)
    if not (delivery := rows.select_related("webhook", "operation").first()):  # its document was deleted
        return
    if not delivery.webhook.enabled:
        raise Failed("The webhook is disabled")
    status, problem, hung = None, "", False
    try:
        status = send(delivery)
    except Invalid as error:
        raise Failed(str(error)) from None
    except (OSError, HTTPException) as error:
        problem, hung = describe(error), isinstance(error, TimeoutError)
    with job.commit():
        rows.update(attempts=F("attempts") + 1, last_attempt_at=Now(), last_response_status=status)
        if hung:
            hold_back(delivery.webhook)
    if status is not None and not 200 <= status < 300:
        problem = f"answered {status}"
        if 300 <= status < 400:
            problem += ", and a redirect is not followed"
    if problem:
        wait = BACK_OFF_SECONDS[min(job.operation.attempts, len(BACK_OFF_SECONDS)) - 1]
        raise Unavailable(f"The receiver {problem}", wait)


def hold_back(webhook: Webhook) -> None:
    """Postpones a webhook's pending deliveries after one has timed out.

    Otherwise each of them in turn would keep a worker waiting, ahead of the bank's other work.
    """
    waiting = Operation.objects.filter(pk__in=webhook.deliveries.values("operation"), status=Status.PENDING)
    waiting.filter(due_at__lt=Now() + HELD_BACK).update(due_at=Now() + HELD_BACK)


def describe(error: Exception) -> str:
    causes = {
        socket.gaierror: "has a name that cannot be resolved",
        ssl.SSLCertVerificationError: "has a certificate that cannot be verified",
        TimeoutError: "did not answer in time",
        ConnectionRefusedError: "refused the connection",
    }
    return next((cause for kind, cause in causes.items() if isinstance(error, kind)), "gave no whole answer")


def signatures(secret: str, body: bytes, seconds: int) -> dict[str, str]:
    plain, timed = (
        hmac.new(secret.encode(), m, "sha256").hexdigest() for m in (body, b"%d.%b" % (seconds, body))
    )
    return {
        "X-Hindsight-Signature": f"sha256={plain}",
        "X-Hub-Signature-256": f"sha256={plain}",
        "X-Hindsight-Signature-V2": f"t={seconds},v1={timed}",
    }


def headers_of(delivery: WebhookDelivery, custom: dict[str, str], body: bytes) -> dict[str, str]:
    secret = delivery.webhook.secret
    own = {
        "Content-Type": "application/json",
        "X-Hindsight-Event": delivery.event_type,
        "X-Hindsight-Event-Id": str(delivery.event_id),
        "X-Hindsight-Delivery-Id": delivery.operation.external_id,
        **(signatures(secret, body, int(time.time())) if secret else {}),
    }
    taken = FRAMING | {name.lower() for name in own}
    return {name: value for name, value in custom.items() if name.lower() not in taken} | own


def send(delivery: WebhookDelivery) -> int:
    guard.check_url(delivery.webhook.url)
    url, config = urlsplit(delivery.webhook.url), HttpConfig.model_validate(delivery.webhook.http_config)
    host, secure = (url.hostname or "").encode("idna").decode(), url.scheme == "https"
    query = "&".join(filter(None, [url.query, urlencode(config.params)]))
    target = quote((url.path or "/") + (query and f"?{query}"), URL_MARKS)
    body = delivery.body.encode() if config.method == "POST" else b""
    usual_port = 443 if secure else 80

    with closing(HTTPConnection(host, url.port or usual_port)) as connection:
        connection.default_port = usual_port
        connection.sock = guard.connect(host, connection.port, config.timeout_seconds)
        connection.sock.settimeout(config.timeout_seconds)
        if secure:
            connection.sock = ssl.create_default_context().wrap_socket(connection.sock, server_hostname=host)
        # The socket's timeout is for each read, and a receiver that drips would hold the worker for ever.
        deadline = threading.Timer(config.timeout_seconds + 1, hang_up, [connection.sock])
        deadline.start()
        try:
            connection.request(
                config.method, target, body or None, headers_of(delivery, config.headers, body)
            )
            with connection.getresponse() as response:
                return response.status
        finally:
            deadline.cancel()


def hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def drop_expired() -> None:
    old = WebhookDelivery.objects.filter(operation__completed_at__lt=Now() - DELIVERIES_KEPT)
    Operation.objects.filter(pk__in=old.values("operation")).delete()
