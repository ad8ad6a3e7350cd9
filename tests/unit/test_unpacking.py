import random

import pytest

from firstparty.errors import FileError
from firstparty.formats.unpacking import unpack
from packing import Link, pack_7z, pack_gzip, pack_lzop, pack_zip
from projects import CHECKOUT

TEXT = b"".join(b"U%d^tier:gold\n" % number for number in range(500))
PACKED = {
    "a.gz": pack_gzip(TEXT),
    "a.lzo": pack_lzop(TEXT),
    "a.zip": pack_zip(a=TEXT),
    "a.7z": pack_7z(a=TEXT),
}


@pytest.fixture
def read(tmp_path):
    def read(name, data, compression="auto", max_gb=1):
        (tmp_path / "fetched").write_bytes(data)
        return [
            (part.member, part.path.read_bytes()) for part in unpack(tmp_path / "fetched", name, compression, max_gb)
        ]

    return read


@pytest.mark.parametrize("name", PACKED)
def test_the_ending_names_the_compression_in_any_case(read, name):
    assert [data for _, data in read(name.upper(), PACKED[name])] == [TEXT]


def test_the_setting_overrides_the_ending(read):
    assert read("a.csv", PACKED["a.gz"], "gzip") == read("a.gz", TEXT, "none") == [(None, TEXT)]


@pytest.mark.parametrize(("name", "pack"), [("a.gz", pack_gzip), ("a.lzo", pack_lzop)])
def test_streams_joined_end_to_end_are_all_read(read, name, pack):
    assert read(name, pack(b"one\n") + pack(b"") + pack(b"two\n")) == [(None, b"one\ntwo\n")]


@pytest.mark.parametrize("flags", [0, 0x1, 0x3, 0x1100, 0x1300, 0x303])
def test_lzop_with_each_choice_of_checksums_and_a_stored_block(read, flags):
    data = TEXT + random.Random(1).randbytes(3000)
    assert read("a.lzo", pack_lzop(data, flags)) == [(None, data)]


def test_a_file_made_by_the_lzop_program(read):
    [(_, data)] = read("a.lzo", (CHECKOUT / "examples/shop/pages/2026-03-03/views.txt.lzo").read_bytes())
    assert data.splitlines()[-1] == b"1009^section:black,herbal"


@pytest.mark.parametrize("name", PACKED)
def test_a_file_cut_short_anywhere_is_corrupt(read, name):
    for size in [*range(0, len(PACKED[name]), 37), len(PACKED[name]) - 1]:
        with pytest.raises(FileError, match="`compression`") as raised:
            read(name, PACKED[name][:size])
        assert raised.value.reason == "corrupt"


@pytest.mark.parametrize("name", PACKED)
def test_a_flipped_bit_never_gives_other_text(read, name):
    chance, reasons = random.Random(2), []
    for _ in range(60):
        damaged = bytearray(PACKED[name])
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        try:
            assert [data for _, data in read(name, bytes(damaged))] == [TEXT]
        except FileError as error:
            reasons.append(error.reason)
    assert set(reasons) == {"corrupt"}


@pytest.mark.parametrize(("name", "pack"), [("a.zip", pack_zip), ("a.7z", pack_7z)])
def test_members_come_by_name_without_system_files(read, name, pack):
    members = {"b.csv": b"2", "sub/c.csv": b"3", "_a.csv": b"1", "__MACOSX/._a.csv": b"x", "_SUCCESS": b""}
    assert read(name, pack(**members)) == [("_a.csv", b"1"), ("b.csv", b"2"), ("sub/c.csv", b"3")]


@pytest.mark.parametrize(("name", "pack"), [("a.zip", pack_zip), ("a.7z", pack_7z)])
@pytest.mark.parametrize("member", ["../escaped", "sub/../../escaped", "{outside}/escaped", "fetched", "part_1"])
def test_a_members_name_is_never_a_path(tmp_path, monkeypatch, name, pack, member):
    packed = tmp_path / "scratch/fetched"
    packed.parent.mkdir()
    monkeypatch.chdir(packed.parent)
    packed.write_bytes(pack(**{member.format(outside=tmp_path): b"1", "z": b"2"}))
    if name == "a.7z" and ".." in member:
        with pytest.raises(FileError, match="escaped"):
            unpack(packed, name, "auto", 1)
    else:
        assert [part.path.read_bytes() for part in unpack(packed, name, "auto", 1)] == [b"1", b"2"]
    assert {path.name for path in tmp_path.rglob("*")} <= {"scratch", "fetched", "part_0", "part_1"}


@pytest.mark.parametrize(("name", "pack"), [("a.zip", pack_zip), ("a.7z", pack_7z)])
def test_a_symbolic_link_is_neither_made_nor_followed(read, tmp_path, name, pack):
    (tmp_path / "target").write_text("not for import")
    assert read(name, pack(link=Link("target"))) == [("link", b"target")]
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))


def test_an_encrypted_archive_says_so(read):
    with pytest.raises(FileError, match="Password"):
        read("a.7z", pack_7z(password="secret", a=TEXT))


@pytest.mark.parametrize("name", [*PACKED, "a.csv"])
def test_a_file_that_expands_too_far_is_refused(read, name):
    with pytest.raises(FileError, match="`max_file_gb`") as raised:
        read(name, PACKED.get(name, TEXT), max_gb=1e-6)
    assert raised.value.reason == "too_large"
