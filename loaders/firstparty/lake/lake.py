"""Where the lake is, and its files."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import boto3
from botocore.exceptions import BotoCoreError
from pyarrow import fs

from firstparty.errors import ConfigError
from firstparty.landing.finding import FOLDER_MARKER
from firstparty.sources.s3_client import s3_client

VARIABLE = "FIRSTPARTY_LAKE"
POINTER = "_commit"  # see tables.py
BUCKET = re.compile(r"s3a?://([\w.-]+(?:/.*)?)")
USUAL_ENDPOINT = re.compile(r"https://s3(\.[a-z0-9-]+)?\.amazonaws\.com")
WILDCARDS = re.compile(r"[*?\[\]{}\\]")


class Lake:
    def __init__(self, address: str) -> None:
        bucket = BUCKET.fullmatch(address)
        if not address:
            raise ConfigError([f"{VARIABLE}: name the folder, or s3://bucket/prefix, in which Spark keeps its tables"])
        if not bucket and "://" in address:
            raise ConfigError([f"{VARIABLE}: must be a folder, or s3://bucket/prefix without keys in it"])
        self.root = bucket[1].rstrip("/") if bucket else Path(address).expanduser().resolve().as_posix()
        if found := WILDCARDS.search(self.root):
            raise ConfigError([f"{VARIABLE}: Spark would take the {found[0]} in {self.root} for a wildcard"])
        self.s3 = _s3_client() if bucket else None
        self.address = f"s3://{self.root}" if bucket else self.root
        self.spark_address = f"s3a://{self.root}" if bucket else f"file:{self.root}"
        self.files = fs.SubTreeFileSystem(self.root, _s3_files(self.s3) if self.s3 else fs.LocalFileSystem())

    @classmethod
    def named(cls) -> "Lake":
        return cls(os.environ.get(VARIABLE, "").strip())

    def refuse_if_foreign(self) -> None:
        """Runs delete and overwrite in a lake, so a new one must start in a place that holds nothing else."""
        if not self.has(POINTER) and (names := self.names_in("")):
            raise ConfigError([f"{VARIABLE}: {self.address} holds {names[0]}, and is no lake. Name an empty place."])

    def names_in(self, folder: str, hidden: bool = False) -> list[str]:
        entries = self.files.get_file_info(fs.FileSelector(folder, allow_not_found=True))
        return sorted(entry.base_name for entry in entries if hidden or is_data(entry.base_name))

    def folders_in(self, folder: str) -> list[str]:
        entries = self.files.get_file_info(fs.FileSelector(folder, allow_not_found=True))
        return sorted(entry.base_name for entry in entries if not entry.is_file)

    def has(self, path: str) -> bool:
        return bool(self.files.get_file_info(path).type != fs.FileType.NotFound)

    def read_text(self, path: str) -> str:
        with self.files.open_input_stream(path) as stream:
            return bytes(stream.read()).decode(errors="replace")

    def replace_text(self, path: str, text: str) -> None:
        """In one step, and only when all that was written before is safe."""
        with self.files.open_output_stream(path if self.s3 else f"{path}.new") as stream:
            stream.write(text.encode())
        if not self.s3:
            os.sync()
            self.files.move(f"{path}.new", path)

    def remove(self, path: str) -> None:
        """A file or a folder."""
        with suppress(FileNotFoundError):
            (self.files.delete_file if self.files.get_file_info(path).is_file else self.files.delete_dir)(path)


def is_data(name: str) -> bool:
    """Spark passes over the other names too."""
    return not (name.startswith(("_", ".")) or name.endswith(FOLDER_MARKER))


def _s3_client() -> Any:
    try:
        return s3_client(boto3.Session())
    except (BotoCoreError, ValueError) as error:
        raise ConfigError([f"{VARIABLE}: {error}"]) from None


def _s3_files(client: Any) -> fs.S3FileSystem:
    """Arrow streams the files, and boto3 takes the lock. Both go where the AWS settings say."""
    endpoint = client.meta.endpoint_url
    return fs.S3FileSystem(
        region=client.meta.region_name,
        endpoint_override=None if USUAL_ENDPOINT.fullmatch(endpoint) else endpoint,
        force_virtual_addressing="://s3-fips." in endpoint,  # That host exists only with a bucket before it.
    )
