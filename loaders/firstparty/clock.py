"""The time as the warehouse keeps it: UTC, without a zone."""

from datetime import UTC, datetime


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
