"""Makes boto3's client, for a source or a lake."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

import boto3
from botocore.config import Config

AWS_HOST = re.compile(r".*\.(amazonaws\.com(\.cn)?|api\.aws)")
CHECKSUM_SETTINGS = ("request_checksum_calculation", "response_checksum_validation")


def s3_client(session: boto3.Session, endpoint: str = "", **settings: Any) -> Any:
    """The endpoint may also come from a variable or a profile, so only a client can tell where it goes."""
    client = session.client("s3", endpoint_url=endpoint or None, config=Config(**settings))
    if not AWS_HOST.fullmatch(urlsplit(client.meta.endpoint_url).hostname or ""):
        # Some other stores refuse boto3's checksums, and some store their framing as part of the file.
        settings |= {name: "when_required" for name in CHECKSUM_SETTINGS if f"AWS_{name.upper()}" not in os.environ}
        return session.client("s3", endpoint_url=endpoint or None, config=Config(**settings))
    return client
