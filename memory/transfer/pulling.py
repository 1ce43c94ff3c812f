"""Fetches a bank's archive from a running Hindsight or Backstory.

Only a command does this, for the operator, so any address will do. No route may call it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from urllib.parse import quote, urljoin, urlsplit

import requests

from memory.errors import BackstoryError
from memory.language.storable import storable
from memory.transfer.exporting import Progress

TIMEOUT = (10, 600)  # to connect, and for each read
POLL_SECONDS = 0.5
NO_SUCH_ROUTE = (404, 405)
# Newest first. The older two give documents and observations, and no settings.
EXPORTS = (
    ("POST", "transfer/export?include_history={history}"),
    ("POST", "document-transfer/export?include_observations=true"),
    ("GET", "document-transfer?include_observations=true"),
)


class RemoteServer:
    def __init__(self, url: str, key: str = "") -> None:
        self.url, self.key = url.partition("/v1/default")[0].rstrip("/"), key

    def send(self, method: str, url: str) -> requests.Response:
        """Sends a request. The API key goes only to the server itself, never to its external file storage."""
        own = urlsplit(url)[:2] == urlsplit(self.url)[:2]
        headers = {"Authorization": f"Bearer {self.key}"} if self.key and own else {}
        return requests.request(method, url, headers=headers, timeout=TIMEOUT, stream=True)

    def read(self, path: str) -> Any:
        return checked(self.send("GET", self.url + path)).json()

    def bank_ids(self) -> list[str]:
        found: dict[str, None] = {}
        with self.talking():
            while True:  # an older server ignores paging, and returns every bank each time
                page = self.read(f"/v1/default/banks?limit=100&offset={len(found)}")["banks"]
                if not (new := [bank["bank_id"] for bank in page if bank["bank_id"] not in found]):
                    return list(found)
                found |= dict.fromkeys(new)

    def pull(self, bank_id: str, out: IO[bytes], progress: Progress, history: bool) -> None:
        bank = f"/v1/default/banks/{quote(bank_id, safe='')}"
        with self.talking():
            self.read(f"{bank}/stats")  # so that a 404 from here on means an older server
            replies = (
                self.send(method, f"{self.url}{bank}/{path.format(history=history)}")
                for method, path in EXPORTS
            )
            if (reply := next((r for r in replies if r.status_code not in NO_SUCH_ROUTE), None)) is None:
                raise BackstoryError("That server cannot export: it is too old, or its export API is off")
            if checked(reply).status_code == 202:
                link = self.wait_for(f"{bank}/operations/{reply.json()['operation_id']}")
                reply = checked(
                    self.send("GET", self.url + link if link.startswith("/v1/") else urljoin(self.url, link))
                )
            for data in reply.iter_content(2**20):
                progress(out.write(data))

    def aliases_of(self, bank_id: str) -> list[tuple[str, bool]]:
        """Returns a bank's aliases, which Hindsight's archive lacks. An older server has none."""
        with self.talking():
            reply = self.send("GET", f"{self.url}/v1/default/banks/{quote(bank_id, safe='')}/aliases")
            listed = [] if reply.status_code in NO_SUCH_ROUTE else checked(reply).json()["aliases"]
            return [(storable(one["alias"]), bool(one.get("primary"))) for one in listed]

    def wait_for(self, operation: str) -> str:
        while (state := self.read(operation))["status"] in ("pending", "processing"):
            time.sleep(POLL_SECONDS)
        if state["status"] != "completed":
            raise BackstoryError(f"That server's export is {state['status']}: {state.get('error_message')}")
        return str(state["result_metadata"]["download_url"])

    @contextmanager
    def talking(self) -> Iterator[None]:
        try:
            yield
        except (requests.JSONDecodeError, KeyError, TypeError):
            raise BackstoryError(
                f"{self.url} does not answer as Hindsight's API does. Check the port"
            ) from None
        except (requests.RequestException, UnicodeError) as error:
            raise BackstoryError(f"{self.url} cannot be reached ({type(error).__name__})") from None


def checked(reply: requests.Response) -> requests.Response:
    if reply.ok:
        return reply
    advice = " Give its API key with --key." if reply.status_code in (401, 403) else ""
    said = "".join(filter(str.isprintable, reply.text[:200]))
    raise BackstoryError(f"{urlsplit(reply.url).path} answered {reply.status_code}: {said}{advice}")
