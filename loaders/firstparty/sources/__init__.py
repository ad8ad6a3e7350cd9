"""Where files come from. An address is stored and shown as written: `${NAME}` is filled in only to connect."""

import os
import re
from pathlib import Path

from firstparty.sources.base import Folder
from firstparty.sources.local import LocalFolder

VARIABLE = re.compile(r"\$\{(\w+)\}")


def unset_variables(uri: str) -> list[str]:
    return [name for name in VARIABLE.findall(uri) if not os.environ.get(name)]


def expand(uri: str) -> str:
    return VARIABLE.sub(lambda match: os.environ[match[1]], uri)


def hide_variables(message: str, uri: str) -> str:
    for name in VARIABLE.findall(uri):
        message = message.replace(os.environ[name], f"${{{name}}}")
    return message


def check_scheme(uri: str) -> str:
    scheme, has_scheme, _ = uri.partition("://")
    if has_scheme and scheme != "s3":
        raise ValueError(f"cannot read from {scheme}://. Use a local path or s3://.")
    return uri


def open_folder(address: str, project_folder: Path) -> Folder:
    if address.startswith("s3://"):
        from firstparty.sources.s3 import S3Folder  # boto3 is slow to import

        return S3Folder(address.removeprefix("s3://"))
    return LocalFolder(project_folder / os.path.expanduser(address))
