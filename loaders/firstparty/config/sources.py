"""One entry of a feed's `sources`. docs/sources.md describes each option."""

import os
from functools import cached_property
from typing import Annotated, Any, Self
from zoneinfo import available_timezones

from pydantic import BeforeValidator, Field, PositiveFloat, field_validator, model_serializer, model_validator

from firstparty.config.addresses import SERVER, VARIABLE, WEB, parse, without_secrets
from firstparty.config.problems import Settings, unknown
from firstparty.config.reading import Compression

OPTIONS_BY_SCHEME = {
    "s3": ("profile", "region", "endpoint", "access_key_id", "secret_access_key", "requester_pays"),
    "sftp": ("user", "password", "key_file", "private_key", "passphrase", "host_key", "known_hosts", "mailbox"),
    "ftp": ("user", "password", "timezone", "mailbox"),
    "ftps": ("user", "password", "ca_file", "timezone", "mailbox"),
    "http": ("user", "password", "headers", "ca_file"),
    "https": ("user", "password", "headers", "ca_file"),
    "az": ("connection_string",),
    "azfile": ("connection_string",),
}
OPTIONS = {option for options in OPTIONS_BY_SCHEME.values() for option in options}
NO_WEB_FOLDERS = "a web folder cannot be listed: name one file. If that file's address ends in /, add a ? to it"


class SourceSettings(Settings):
    written_uri: Annotated[str, Field(alias="uri")]
    files: str | None = None
    compression: Compression | None = None
    pgp_key_file: str = ""
    pgp_passphrase: str = ""
    timeout_seconds: Annotated[PositiveFloat, Field(le=86_400)] = 30
    connections: Annotated[int, Field(ge=1, le=64)] | None = None

    profile: str = ""
    region: str = ""
    endpoint: str = ""
    access_key_id: str = ""
    secret_access_key: str = ""
    requester_pays: bool = False
    user: str = ""
    password: str = ""
    key_file: str = ""
    private_key: str = ""
    passphrase: str = ""
    host_key: str = ""
    known_hosts: str = ""
    ca_file: str = ""
    timezone: str = ""
    mailbox: bool = False
    headers: dict[str, str] = {}
    connection_string: str = ""

    @cached_property
    def uri(self) -> str:
        return without_secrets(self.written_uri)

    @property
    def is_folder(self) -> bool:
        return self.uri.endswith("/")

    def uri_of(self, source_file: str) -> str:
        return self.uri + source_file if self.is_folder else self.uri

    @property
    def variables(self) -> list[str]:
        texts = [text for text in [*dict(self).values(), *self.headers.values()] if isinstance(text, str)]
        return [*dict.fromkeys(VARIABLE.findall(" ".join(text for text in texts if text != self.files)))]

    @property
    def unset_variables(self) -> list[str]:
        return [name for name in self.variables if not os.environ.get(name)]

    @model_serializer
    def _stored(self) -> dict[str, Any]:
        """The warehouse gets nothing of how to connect."""
        return {"uri": self.uri, "files": self.files, "compression": self.compression}

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        if name and name not in available_timezones():
            raise ValueError(f"{name!r} is no time zone, such as Europe/Lisbon or UTC")
        return name

    @model_validator(mode="after")
    def _options_fit_the_address(self) -> Self:
        address = parse(self.written_uri)
        scheme = address.scheme
        if VARIABLE.match(self.written_uri):  # It is known only when it connects.
            return self
        if scheme and scheme not in OPTIONS_BY_SCHEME:
            raise ValueError(f"cannot read from {scheme}://: {unknown('scheme', scheme, OPTIONS_BY_SCHEME)}")
        if scheme not in ("", "s3") and not SERVER.fullmatch(address.server):
            raise ValueError(
                f"expected {scheme}://NAME/PATH or {scheme}://HOST:PORT/PATH. A password goes in `password`"
            )
        if scheme in WEB and self.is_folder:
            raise ValueError(NO_WEB_FOLDERS)
        fitting = OPTIONS_BY_SCHEME.get(scheme, ())
        if misfits := sorted(self.model_fields_set & OPTIONS - {*fitting}):
            choices = f"{scheme}://, which takes {', '.join(fitting)}" if scheme else "a local path"
            raise ValueError(f"`{misfits[0]}` is not for {choices}")
        return self


SourceEntry = Annotated[
    SourceSettings, BeforeValidator(lambda entry: {"uri": entry} if isinstance(entry, str) else entry)
]
