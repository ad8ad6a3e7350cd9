"""What it takes to reach a source, with its variables filled in. Nothing of it may be stored or shown."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote

from firstparty.config.addresses import SERVER, WEB, Address, expand, parse
from firstparty.config.sources import OPTIONS, SourceSettings
from firstparty.errors import SourceError

SECRET_OPTIONS = ("access_key_id", "secret_access_key", "private_key", "passphrase", "connection_string")


@dataclass(frozen=True, repr=False)
class Access:
    address: Address
    options: SourceSettings
    project_folder: Path
    stand_ins: dict[str, str] = field(default_factory=dict)  # by the secret that each hides

    @classmethod
    def to(cls, source: SourceSettings, project_folder: Path) -> Self:
        filled = {name: expand(value) for name, value in source if name in OPTIONS and isinstance(value, str)}
        headers = {name: expand(value).strip() for name, value in source.headers.items()}
        options = source.model_copy(update=filled | {"headers": headers})
        address = parse(source.written_uri, expand)
        address = replace(address, user=options.user or address.user, password=options.password or address.password)
        secrets = [address.password, address.query, *(filled[name] for name in SECRET_OPTIONS)]
        variables = {os.environ.get(name, ""): f"${{{name}}}" for name in source.variables}
        return cls(address, options, project_folder, dict.fromkeys(secrets, "***") | variables)

    def hide(self, text: str) -> str:
        stand_ins = {
            spelling: stand_in
            for secret, stand_in in self.stand_ins.items()
            for spelling in (secret, quote(secret, errors="replace"), quote(secret, safe="", errors="replace"))
            if secret
        }
        # A very short value, such as a version, is hidden only where it is a word.
        ordered = sorted(stand_ins, key=len, reverse=True)
        pattern = "|".join(re.escape(one) if len(one) > 3 else rf"(?<!\w){re.escape(one)}(?!\w)" for one in ordered)
        return re.sub(pattern, lambda match: stand_ins[match[0]], text) if stand_ins else text

    def local(self, path: str) -> Path:
        return self.project_folder / os.path.expanduser(path)

    def file_in(self, option: str) -> Path | None:
        """The file that an option names, if it is set."""
        if not (name := getattr(self.options, option)):
            return None
        if not self.local(name).is_file():
            raise SourceError(f"`{option}` is not a file. A relative path starts at the project")
        return self.local(name)

    def host_and_port(self, default_port: int) -> tuple[str, int]:
        if not (server := SERVER.fullmatch(self.address.server)):
            raise SourceError("Its address has no HOST or HOST:PORT. A password goes in `password`")
        return server["host"].strip("[]"), int(server["port"] or default_port)

    @property
    def single_name(self) -> str:
        """What the one file of a source that is no folder is called in the tables."""
        if self.address.scheme not in WEB:
            return self.address.name
        written = parse(self.options.written_uri)  # A variable in a web address may be a key.
        name = unquote((written if written.scheme and written.name else self.address).name)
        return name.replace("/", "_") or "index"

    @property
    def server_folder(self) -> str:
        """From the server's root or, after ~/, from where the login starts."""
        folder = self.address.folder
        return folder.removeprefix("~/") if folder.startswith("~/") else f"/{folder}"
