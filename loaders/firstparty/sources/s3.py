"""A folder in an S3 bucket. Keys, region and endpoint come from boto3's usual places, such as AWS_ENDPOINT_URL."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    IncompleteReadError,
    ReadTimeoutError,
    ResponseStreamingError,
)

from firstparty.errors import SourceError
from firstparty.sources.base import Entry

ATTEMPTS = 4
CONFIG = Config(retries={"mode": "standard", "total_max_attempts": ATTEMPTS}, connect_timeout=10, read_timeout=60)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        raise SourceError(f"{error.response['Error'].get('Code')}: {error.response['Error'].get('Message')}") from None
    except (BotoCoreError, ValueError) as error:  # boto3 raises ValueError for a malformed endpoint
        raise SourceError(str(error)) from None


def _entry(path: str, details: dict[str, Any]) -> Entry:
    return Entry(path, details["LastModified"].astimezone(UTC).replace(tzinfo=None), details["ETag"])


class S3Folder:
    def __init__(self, address: str) -> None:
        self.bucket, _, self.prefix = address.partition("/")
        with _explained():
            self.client = boto3.Session().client("s3", config=CONFIG)

    def list(self, with_subfolders: bool) -> Iterator[Entry]:
        depth = {} if with_subfolders else {"Delimiter": "/"}
        with _explained():
            for page in self.client.get_paginator("list_objects_v2").paginate(
                Bucket=self.bucket, Prefix=self.prefix, **depth
            ):
                for item in page.get("Contents", []):
                    if not item["Key"].endswith("/"):
                        yield _entry(item["Key"].removeprefix(self.prefix), item)

    def find(self, path: str) -> Entry | None:
        with _explained():
            try:
                return _entry(path, self.client.head_object(Bucket=self.bucket, Key=self.prefix + path))
            except ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
                    raise
        return None

    def fetch(self, entry: Entry, target: Path) -> None:
        with _explained():
            # boto3 retries a request, but not a body that breaks off.
            for attempt in range(1, ATTEMPTS + 1):
                answer = self.client.get_object(Bucket=self.bucket, Key=self.prefix + entry.path, IfMatch=entry.stamp)
                try:
                    with target.open("wb") as copy:
                        shutil.copyfileobj(answer["Body"], copy, 1 << 20)
                    return
                except (IncompleteReadError, ReadTimeoutError, ResponseStreamingError):
                    if attempt == ATTEMPTS:
                        raise
