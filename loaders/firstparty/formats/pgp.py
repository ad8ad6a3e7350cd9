"""Decrypts a PGP message with GnuPG, which reads the oldest keys and ciphers, and streams.

It works in a folder of its own, so the user's keyring is neither read nor changed. What it prints is never passed on.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from firstparty.errors import FileError
from firstparty.formats.pgp_packets import count_messages
from firstparty.formats.spool import Spool
from firstparty.formats.streams import BLOCK_BYTES

OPTIONS = ["--batch", "--no-options", "--no-tty", "--disable-dirmngr", "--pinentry-mode", "loopback"]
# Many senders' libraries write no integrity check. Where a message has one, _is_whole asks that it holds.
DECRYPTING = ["--skip-verify", "--ignore-mdc-error", "--decrypt"]
BAD_PASSPHRASE = {11, 177}  # GnuPG's codes for a wrong one and for none
HIDDEN_RECIPIENT = "0" * 16
# Or the agent spends over a second on choosing how to protect its copy of the key, which lasts for one message.
AGENT_OPTIONS = "s2k-count 65536\n"
CUT = "It is cut short or damaged. Have it sent again, in binary mode if by FTP."


@dataclass(frozen=True, repr=False)
class PgpKey:
    file: Path | None = None
    passphrase: str = ""  # of that key, or of a message that needs no key
    unset_variable: str | None = None  # in either of these

    @property
    def is_set(self) -> bool:
        return bool(self.file or self.passphrase)


def decrypt(message: Path, spool: Spool, key: PgpKey) -> None:
    if key.unset_variable:
        raise _failure(f"To decrypt it, set the environment variable {key.unset_variable}.")
    if not key.is_set:
        raise _failure("To decrypt it, give its source a `pgp_key_file`, a `pgp_passphrase`, or both.")
    if not shutil.which("gpg"):
        raise _failure("The program gpg is missing: install GnuPG, as with `apt install gnupg`.")
    if count_messages(message) > 1:  # GnuPG may pass over the second without a word.
        raise _failure("It holds several PGP messages, one after another. Have each sent as a file of its own.")
    # Not beside the message: the path of the agent's socket must be short. The agent ends when the folder goes.
    with TemporaryDirectory(prefix="firstparty_pgp_") as home:
        gpg, log = ["gpg", "--homedir", home, *OPTIONS], Path(home, "status")
        Path(home, "gpg-agent.conf").write_text(AGENT_OPTIONS)
        try:
            if key.file:
                _import(gpg, key.file)
            command = [*gpg, "--status-file", str(log), "--passphrase-fd", "0", *DECRYPTING, os.path.abspath(message)]
            exit_code = _stream(command, key.passphrase, spool)
        finally:
            subprocess.run(["gpgconf", "--homedir", home, "--kill", "all"], capture_output=True)
        status = log.read_text("latin-1") if log.exists() else ""
    if exit_code or not _is_whole(status):
        raise _failure(_cause(status, key))


def _import(gpg: list[str], key_file: Path) -> None:
    try:
        content = key_file.read_bytes()
    except OSError as error:
        raise _failure(
            f"`pgp_key_file` cannot be read ({error.strerror}). A relative path starts at the project."
        ) from None
    status = subprocess.run([*gpg, "--status-fd", "1", "--import"], input=content, capture_output=True).stdout
    if not re.search(rb"(?m)^\[GNUPG:\] IMPORT_OK (1[6-9]|[23]\d) ", status):  # 16 is the flag of a secret key
        raise _failure("`pgp_key_file` holds no secret key. `gpg --export-secret-keys` writes one.")


def _stream(command: list[str], passphrase: str, spool: Spool) -> int:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        try:
            with process.stdin:
                process.stdin.write(os.fsencode(passphrase) + b"\n")
            shutil.copyfileobj(process.stdout, spool.create(), BLOCK_BYTES)
        except BaseException:
            process.kill()
            raise
    return process.returncode


def _is_whole(status: str) -> bool:
    has_no_check = any(re.fullmatch(r"0 \d+( 0.*)?", info) for info in _said(status, "DECRYPTION_INFO"))
    return bool(_said(status, "DECRYPTION_OKAY") and (has_no_check or _said(status, "GOODMDC")))


def _cause(status: str, key: PgpKey) -> str:
    recipients = [line.split()[0] for line in _said(status, "ENC_TO")]
    takes_passphrase = bool(_said(status, "NEED_PASSPHRASE_SYM"))
    errors = {int(code) & 0xFFFF for code in re.findall(r"ERROR pkdecrypt_failed (\d+)", status)}
    passphrase_is = "`pgp_passphrase` is " + ("wrong" if key.passphrase else "not set")
    if not (recipients or takes_passphrase or _said(status, "BEGIN_DECRYPTION")):
        return "It is no encrypted PGP message, or it is cut short or damaged."
    if _said(status, "PLAINTEXT") or _said(status, "DECRYPTION_KEY") or not _said(status, "BEGIN_DECRYPTION"):
        return CUT
    if errors & BAD_PASSPHRASE:
        return f"The key cannot be unlocked: {passphrase_is}."
    if takes_passphrase:
        return f"It is encrypted with a passphrase, and {passphrase_is}."
    if not key.file:
        return "It is encrypted for a key, and its source has no `pgp_key_file`."
    if HIDDEN_RECIPIENT in recipients:
        return f"It does not say for which key it is: `pgp_key_file` holds the wrong key, or {passphrase_is}."
    return f"`pgp_key_file` holds the wrong key: it is encrypted for {' and '.join(recipients[:5])}."


def _said(status: str, keyword: str) -> list[str]:
    """What follows that keyword, in each of GnuPG's status lines that has it."""
    return re.findall(rf"(?m)^\[GNUPG:\] {keyword}\b ?(.*)", status)


def _failure(message: str) -> FileError:
    return FileError("undecryptable", message)
