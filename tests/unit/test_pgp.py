"""Messages as gpg writes them, for keys that are made for the test."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from firstparty.errors import FileError
from firstparty.formats import spool
from firstparty.formats.pgp import PgpKey
from firstparty.formats.unpacking import compression_of, unpack
from packing import pack_gzip
from projects import link, users

TEXT = b"id\n" + b"".join(b"U%d\n" % number for number in range(3000))
PASSPHRASE = "open sésame"
KEYS = {
    "rsa": "Key-Type: RSA\nKey-Length: 1024\nKey-Usage: sign,encrypt",
    "elgamal": "Key-Type: DSA\nKey-Length: 1024\nSubkey-Type: ELG-E\nSubkey-Length: 1024",
    "curve": "Key-Type: EDDSA\nKey-Curve: ed25519\nSubkey-Type: ECDH\nSubkey-Curve: cv25519",
}
# The key that opens each, and how it is written.
MESSAGES = {
    "elgamal": ("elgamal", "-e -r elgamal@ --cipher-algo 3DES"),
    "signed_by_a_stranger": ("curve", "-se -r curve@ -u rsa@ --armor"),
    "for_several": ("rsa", "-e -R curve@ -R rsa@ --cipher-algo IDEA --compress-algo bzip2"),
    "without_integrity_check": ("rsa", "-e -r rsa@ --rfc2440 --cipher-algo CAST5 -z 0"),
    "passphrase_only": (None, "--symmetric"),
}


class Sender:
    def __init__(self, home):
        self.home = home
        (home / "gpg-agent.conf").write_text("s2k-count 65536\n")
        for name, kind in KEYS.items():
            self.gpg("--gen-key", f"{kind}\nName-Email: {name}@example.com\nPassphrase: {PASSPHRASE}\n".encode())
            (home / name).write_bytes(self.gpg(f"--export-secret-keys {'--armor' * (name == 'rsa')} {name}@"))
        (home / "public").write_bytes(self.gpg("--export rsa@"))

    def gpg(self, options, data=b""):
        command = ["gpg", "--homedir", self.home, "--batch", "--pinentry-mode", "loopback", "--passphrase", PASSPHRASE]
        return subprocess.run([*command, *options.split()], input=data, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def sender():
    with TemporaryDirectory() as home:  # pytest's folders are too long for a socket
        yield Sender(Path(home))
        subprocess.run(["gpgconf", "--homedir", home, "--kill", "all"], check=True)


@pytest.fixture
def read(saved, sender):
    def read(data, key, passphrase=PASSPHRASE, name="a.csv.pgp"):
        [part] = unpack(saved(data), name, "auto", 1, key=PgpKey(key and sender.home / key, passphrase))
        return part.path.read_bytes()

    return read


@pytest.mark.parametrize(("key", "options"), MESSAGES.values(), ids=MESSAGES)
def test_a_whole_message_is_read_and_a_cut_one_is_not(read, sender, key, options):
    message = sender.gpg(options, TEXT)
    assert compression_of(message[:64]) == "pgp"
    assert read(message, key) == read(message, key, name="download") == TEXT
    for size in [0, 60, len(message) // 2, len(message) - (50 if "armor" in options else 1)]:
        with pytest.raises(FileError, match="cut short") as raised:
            read(message[:size], key)
        assert raised.value.reason == "undecryptable"


@pytest.mark.parametrize(
    ("options", "key", "passphrase", "cause"),
    [
        ("-e -r rsa@", None, "", "give its source a `pgp_key_file`"),
        ("-e -r rsa@", None, PASSPHRASE, "has no `pgp_key_file`"),
        ("-e -r rsa@", "curve", PASSPHRASE, "holds the wrong key"),
        ("-e -r rsa@", "public", PASSPHRASE, "holds no secret key"),
        ("-e -r rsa@", "missing", PASSPHRASE, "`pgp_key_file` cannot be read"),
        ("-e -r rsa@", "rsa", "sesame?", "`pgp_passphrase` is wrong"),
        ("-e -r rsa@", "rsa", "", "`pgp_passphrase` is not set"),
        ("--symmetric", None, "sesame?", "`pgp_passphrase` is wrong"),
        ("--sign", "rsa", PASSPHRASE, "no encrypted PGP message"),
    ],
)
def test_a_failure_names_its_cause_and_no_secret(read, sender, options, key, passphrase, cause):
    with pytest.raises(FileError, match=cause) as raised:
        read(sender.gpg(options, TEXT), key, passphrase)
    assert (raised.value.reason, "same" in str(raised.value)) == ("undecryptable", False)


def test_an_altered_message_is_refused(read, sender):
    message = bytearray(sender.gpg("-e -r rsa@ -z 0", TEXT))
    message[1000] ^= 1
    with pytest.raises(FileError, match="damaged"):
        read(bytes(message), "rsa")


@pytest.mark.parametrize(
    "options", ["", "--armor", "--rfc2440 --cipher-algo CAST5", "--rfc2440 --cipher-algo CAST5 -a"]
)
def test_joined_messages_are_refused(read, sender, options):
    short, middling, long = (sender.gpg(f"-e -r rsa@ {options}", TEXT[:size]) for size in (6, 500, None))
    for first in (short, middling, long):
        with pytest.raises(FileError, match="several PGP messages"):
            read(first + short, "rsa")


def test_a_missing_program_is_named(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FileError, match="install GnuPG"):
        read(b"", "rsa")


def test_plain_text_may_end_in_asc(read):
    assert read(TEXT, None, "", "a.asc") == TEXT


def test_a_compressed_message_may_be_a_bomb(read, sender, monkeypatch):
    monkeypatch.setattr(spool, "BYTES_AT_ANY_RATIO", 100_000)
    with pytest.raises(FileError, match="times its size"):
        read(sender.gpg("-e -r rsa@", bytes(5_000_000)), "rsa")


def test_main_and_linked_files_land_once_the_key_is_right_and_check_reads_them_too(project, sender, monkeypatch):
    source = {"uri": "drop/a/", "pgp_key_file": "${KEY_NAME}.asc", "pgp_passphrase": "${KEY_PASSPHRASE}"}
    project.declare(a=users("a", sources=[source], links={"more": link("more.asc", id="id")}))
    (project.folder / "ours.asc").write_bytes((sender.home / "rsa").read_bytes())
    path = project.put("a/a.csv.gz.pgp", sender.gpg("-e -r rsa@", pack_gzip(TEXT)))
    project.put("a/more.asc", sender.gpg("-e -r rsa@ --armor", b"id,tier\nU1,gold\n"))
    monkeypatch.setenv("KEY_NAME", "ours")
    assert "set the environment variable KEY_PASSPHRASE" in project.land("a", command="check", paths=[str(path)])[0]
    monkeypatch.setenv("KEY_PASSPHRASE", "sesame?")
    assert "failed (undecryptable)" in project.land()[0]
    assert project.tables_holding("sesame?") == {}
    monkeypatch.setenv("KEY_PASSPHRASE", PASSPHRASE)
    assert (
        project.land()
        == project.land("a", command="check", paths=[str(path)])
        == ["a: a.csv.gz.pgp landed, 3,000 lines"]
    )
    assert project.tables_holding(PASSPHRASE, "U1,gold") == {"U1,gold": ["raw.own_lines"]}
