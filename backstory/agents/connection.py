"""The server, key and bank of one project. They are in a private file, and never in the project.

A hook starts on every prompt, so this imports only what Python brings.
"""

import json
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

SECONDS = 3  # for each request


class Refused(Exception):
    pass


class Connection(NamedTuple):
    url: str
    key: str
    bank: str

    @classmethod
    def read(cls, path: str) -> "Connection":
        with open(path, encoding="utf-8") as file:  # noqa: PTH123
            saved = json.load(file)
        return cls(saved["url"], saved["key"], saved["bank"])

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    @property
    def bank_in_a_path(self) -> str:
        return quote(self.bank, safe="")

    def post(self, path: str, body: dict[str, Any]) -> Any:
        address = urlsplit(self.url)
        server = (HTTPSConnection if address.scheme == "https" else HTTPConnection)(
            address.netloc, timeout=SECONDS
        )
        try:
            target = f"{address.path}/v1/default/banks/{self.bank_in_a_path}/{path}"
            server.request(
                "POST", target, json.dumps(body), self.headers | {"Content-Type": "application/json"}
            )
            reply = json.load(response := server.getresponse())
        except (OSError, HTTPException, ValueError) as error:
            raise Refused(f"Backstory did not answer at {self.url} ({type(error).__name__})") from None
        finally:
            server.close()
        if response.status != 200:
            raise Refused(f"Backstory answered {response.status}: {str(reply.get('detail'))[:200]}")
        return reply
