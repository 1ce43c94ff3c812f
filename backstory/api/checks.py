"""Running checks."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from backstory import saved_checks
from backstory.calls.checks import CheckReport, ChecksInput, run_case
from backstory.calls.problems import InvalidInput
from backstory.http.base import View
from memory.errors import Forbidden
from memory.models import SavedCheck


class RunChecksView(View):
    only_reads = True
    keeps_to_tags = ("POST",)

    @extend_schema(operation_id="run_checks", request=ChecksInput, responses=CheckReport)
    def post(self, request: Request, bank_id: str) -> Response:
        """Runs cases of what a context block must and must not contain or, with none, the saved checks."""
        if cases := self.body(ChecksInput).get("cases"):
            results = list(map(self.of_a_case, cases))
        elif self.access.tags:
            raise Forbidden("This key is bound to tags, and saved checks are about the whole bank")
        elif not (results := list(map(of_a_saved_check, saved_checks.checks_of(self.bank)))):
            raise InvalidInput("The bank has no saved checks, so give some cases.", "body", "cases")
        return Response({"passed": all(one["passed"] for one in results), "results": results})

    def of_a_case(self, case: dict[str, Any]) -> dict[str, Any]:
        if case.get("bank", self.bank.external_id) != self.bank.external_id:
            raise InvalidInput("It is not the bank in the path.", "body", "cases", "bank")
        outcome = run_case(self.bank, case, self.access.tags)
        found = {"name": outcome.query, "passed": not outcome.faults, "detail": "; ".join(outcome.faults)}
        return found | {"warnings": outcome.warnings}


def of_a_saved_check(check: SavedCheck) -> dict[str, Any]:
    found = {"warnings": saved_checks.run(check), "name": saved_checks.asked_by(check)}
    return found | {"passed": check.passed, "detail": saved_checks.how_it_went(check)}
