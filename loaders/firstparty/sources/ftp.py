"""A folder on an FTP server, or on one that turns to TLS (RFC 4217). Sizes and times are those of RFC 3659."""

import ftplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from firstparty.errors import SourceError
from firstparty.sources.access import Access
from firstparty.sources.base import CHUNK_BYTES, Entry, in_utc
from firstparty.sources.filesystem import FileSystem

UNKNOWN_COMMAND = ("500", "502")
UNAVAILABLE = "550"  # The code is the same for a file that is missing and a command that is refused.


class ResumingFtps(ftplib.FTP_TLS):
    """vsftpd and FileZilla Server refuse a transfer that does not resume the login's TLS session."""

    def ntransfercmd(self, cmd: str, rest: int | str | None = None) -> tuple[socket.socket, int | None]:
        connection, size = ftplib.FTP.ntransfercmd(self, cmd, rest)
        session = self.sock.session  # type: ignore[union-attr]
        return self.context.wrap_socket(connection, server_hostname=self.host, session=session), size


class FtpFolder(FileSystem):
    def __init__(self, access: Access) -> None:
        address, seconds = access.address, access.options.timeout_seconds
        self.ftp = (
            ResumingFtps(context=ssl.create_default_context(cafile=access.file_in("ca_file")), timeout=seconds)
            if address.scheme == "ftps"
            else ftplib.FTP(timeout=seconds)
        )
        with ExitStack() as opened:
            opened.enter_context(closing(self.ftp))
            self.ftp.connect(*access.host_and_port(21))
            self.ftp.login(address.user, address.password)
            if isinstance(self.ftp, ftplib.FTP_TLS):
                self.ftp.prot_p()
            folder = access.server_folder
            self.root = folder if folder.startswith("/") else f"{self.ftp.pwd().rstrip('/')}/{folder}"
            self.zone = ZoneInfo(access.options.timezone or "UTC")
            self.is_time_local = not (access.options.timezone or self._promises_utc())
            opened.pop_all()

    def find(self, path: str) -> Entry | None:
        self.ftp.voidcmd("TYPE I")  # A size in text mode is another number, or refused.
        try:
            size = self.ftp.size(self.root + path)
        except ftplib.error_perm as error:
            if str(error).startswith(UNAVAILABLE) and "denied" not in str(error).lower():
                return None
            raise
        return self._entry(path, size, self.ftp.sendcmd(f"MDTM {self.root}{path}").split()[1])

    def close(self) -> None:
        self.ftp.close()

    @staticmethod
    def explain(error: Exception) -> SourceError | None:
        if isinstance(error, ftplib.Error):
            return SourceError(" ".join(str(error).split()), is_passing=not isinstance(error, ftplib.error_perm))
        return None

    def _scan(self, subfolder: str) -> Iterator[Entry | str]:
        self.ftp.cwd(self.root + subfolder)  # vsftpd would list a missing folder as an empty one.
        for name, facts in self._names_and_facts():
            kind = facts.get("type", "").lower()
            if kind == "file" and {"size", "modify"} <= facts.keys():
                yield self._entry(subfolder + name, int(facts["size"]), facts["modify"])
            elif kind not in ("cdir", "pdir"):
                yield name if kind == "dir" else self.find(subfolder + name) or name

    def _names_and_facts(self) -> list[tuple[str, dict[str, str]]]:
        try:
            return [_name_and_facts(line) for line in self._lines("MLSD")]
        except ftplib.error_perm as error:
            if not str(error).startswith(UNKNOWN_COMMAND):
                raise
        try:
            return [(name.rpartition("/")[2], {}) for name in self._lines("NLST")]
        except ftplib.Error as error:
            if "no files found" in str(error).lower():
                return []
            raise

    def _lines(self, command: str) -> list[str]:
        """Servers tell of these faults under the code for success, and ftplib's own `mlsd` drops that reply."""
        lines: list[str] = []
        reply = " ".join(self.ftp.retrlines(command, lines.append).split())
        if "truncated" in reply.lower():  # Pure-FTPd, at 10,000 names
            raise SourceError(
                f"The server cuts its listing short ({reply}). Move old files to another folder, "
                "or have its owner raise the limit, which is `LimitRecursion` in Pure-FTPd"
            )
        if "failed to open" in reply:  # vsftpd, of a folder that it may not read
            raise SourceError(reply)
        return lines

    def _promises_utc(self) -> bool:
        """RFC 3659 does. vsftpd has only some of its commands, and as Debian sets it up gives local times."""
        with suppress(ftplib.error_perm):
            return "MLST" in self.ftp.sendcmd("FEAT").upper()
        return False

    def _entry(self, path: str, size: int | None, time: str) -> Entry:
        """A server may give fractions of a second in one answer and not in another."""
        moment = datetime.strptime(time[:14], "%Y%m%d%H%M%S").replace(tzinfo=self.zone, fold=1)  # the later of two
        return Entry(path, in_utc(moment), f"{size} {time[:14]}", size, is_time_local=self.is_time_local)

    def _download(self, entry: Entry, target: Path) -> None:
        with target.open("wb") as copy:
            self.ftp.retrbinary(f"RETR {self.root}{entry.path}", copy.write, CHUNK_BYTES)

    def _upload(self, file: Path, full_path: str) -> None:
        with file.open("rb") as content:
            self.ftp.storbinary(f"STOR {full_path}", content, CHUNK_BYTES)

    def _move(self, full_path: str, new_full_path: str) -> None:
        self.ftp.rename(full_path, new_full_path)

    def _remove(self, full_path: str) -> None:
        self.ftp.delete(full_path)

    def _make_folder(self, full_path: str) -> None:
        self.ftp.mkd(full_path)


def _name_and_facts(line: str) -> tuple[str, dict[str, str]]:
    facts, _, name = line.partition(" ")
    return name, {key.lower(): value for key, _, value in (fact.partition("=") for fact in facts.split(";"))}
