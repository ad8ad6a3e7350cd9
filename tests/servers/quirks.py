"""SFTP and FTP servers that behave as certain real ones do."""

import os
import time
from pathlib import Path
from typing import ClassVar

import asyncssh
from pyftpdlib.handlers import FTPHandler

from servers.disk import Ftp, OldFtp, Sftp


class Withdrawing:
    """A mailbox: it withdraws a file that is downloaded, at once or, below a folder `late`, when that session ends."""

    def take(self, path):
        if "/late/" in str(path):
            self.__dict__.setdefault("taken", []).append(path)
        else:
            os.remove(path)

    def end(self):
        for path in self.__dict__.pop("taken", []):
            Path(path).unlink(missing_ok=True)


class SftpMailbox(Sftp):
    class service(Withdrawing, asyncssh.SFTPServer):
        sessions: ClassVar = []

        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            for earlier in self.sessions:  # rather than when its end is noticed, which may take a moment
                earlier.end()
            self.sessions[:] = [self]

        def open(self, path, *arguments):
            file = super().open(path, *arguments)
            self.take(os.fsdecode(self.map_path(path)))
            return file

        def fstat(self, file):
            raise asyncssh.SFTPNoSuchFile("The message is not extractable!")


class FtpMailbox(Ftp):
    class handler(Withdrawing, FTPHandler):
        sessions: ClassVar = []
        cut = False  # whether the line goes dead after this file

        def on_login(self, user):
            for earlier in self.sessions:
                earlier.end()
            self.sessions[:] = [self]

        def ftp_RETR(self, path):
            super().ftp_RETR(path)
            self.take(path)
            self.cut = path.endswith("cut.csv")

        def ftp_SIZE(self, path):
            return (
                self.respond("213 99")
                if path.endswith("short.csv") and os.path.exists(path)
                else super().ftp_SIZE(path)
            )

        def respond(self, reply, **options):
            return self.close() if self.cut and reply.startswith("226") else super().respond(reply, **options)

    unknown_commands = ("MLSD",)


class FrugalSftp(Sftp):
    """It gives less than it is asked for."""

    class service(asyncssh.SFTPServer):
        def read(self, file, offset, size):
            return super().read(file, offset, min(size, 20_000))


class Sha1Sftp(Sftp):
    key_exchanges = ("diffie-hellman-group14-sha1",)


class PureFtp(Ftp):
    """As Pure-FTPd at 10,000 names, it cuts a listing at two, and says so under the code for success."""

    class handler(FTPHandler):
        def on_login(self, user):
            whole = self.fs.listdir

            def listdir(path):
                self.is_cut = len(whole(path)) > 2
                return whole(path)[:2]

            self.fs.listdir = listdir

        def respond(self, reply, **options):
            if reply.startswith("226") and self.__dict__.pop("is_cut", False):
                reply = "226-Options: -a -l \r\n226 Output truncated to 2 matches"
            super().respond(reply, **options)


class OldPureFtp(PureFtp):
    unknown_commands = OldFtp.unknown_commands


class HonoluluFtp(Ftp):
    """As Debian's vsftpd, it gives local times: here ten hours behind UTC."""

    unknown_commands = OldFtp.unknown_commands

    class handler(FTPHandler):
        def ftp_MDTM(self, path):
            self.respond(time.strftime("213 %Y%m%d%H%M%S", time.gmtime(os.path.getmtime(path) - 10 * 3600)))
