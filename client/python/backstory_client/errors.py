"""The one error that the client raises, and when it is worth another try."""

import httpx2

TRANSIENT = (429, 502, 503, 504)
NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout)


class BackstoryError(Exception):
    """The server refused a call, could not be reached, or did not finish its work."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status  # None if there was no HTTP answer
        self.retry_after = retry_after


class Unreachable(BackstoryError):
    pass


def is_transient(error: BaseException) -> bool:
    return isinstance(error, BackstoryError) and (isinstance(error, Unreachable) or error.status in TRANSIENT)


def was_not_begun(error: BaseException) -> bool:
    """Returns whether it is certain that the server did no work: it was not reached, or it said to wait."""
    return isinstance(error, BackstoryError) and (
        isinstance(error.__cause__, NEVER_SENT) or error.status == 429
    )


def refusal_of(response: httpx2.Response) -> BackstoryError:
    try:
        detail = response.json()["detail"]
        if isinstance(detail, list):
            detail = " ".join(f"{'.'.join(map(str, one['loc'][1:]))}: {one['msg']}" for one in detail)
    except (ValueError, LookupError, TypeError):  # a proxy's page, or another server
        detail = f"{response.url.host} answered {response.status_code}, and not as Backstory does"
    if response.status_code == 401:
        detail = f"{str(detail).rstrip('.')}. The client takes its key from api_key or BACKSTORY_API_KEY"
    wait = response.headers.get("Retry-After", "")
    return BackstoryError(detail, response.status_code, float(wait) if wait.isdecimal() else 0)
