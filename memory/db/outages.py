"""Tells a database that has gone for now from a statement that is wrong."""

from django.db import InterfaceError, InternalError, OperationalError
from psycopg.errors import ReadOnlySqlTransaction

# Citus reports the loss of a node in these ways with no code of its own, and never translates them.
LOST_NODE = (
    "postmaster was shut down",
    "failure on connection marked as essential",
    "execution cannot recover from multiple connection failures",
    "failed to prepare transaction",
    "could not commit transaction",
)


def is_outage(error: BaseException | None) -> bool:
    """Says whether the same statement may succeed once the database is back."""
    if isinstance(error, InternalError):
        return is_demoted(error) or str(error).startswith(LOST_NODE)
    return isinstance(error, OperationalError | InterfaceError)


def is_demoted(error: BaseException) -> bool:
    """Says whether a write went to a primary that has since become a standby."""
    return isinstance(error.__cause__, ReadOnlySqlTransaction)
