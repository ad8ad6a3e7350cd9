import bz2
import gzip
import io
import lzma
import random
import shutil
import zipfile

import pytest

from firstparty.errors import FileError
from firstparty.formats import spool, streams
from firstparty.formats.unpacking import compression_of, unpack
from packing import Link, pack_7z, pack_gzip, pack_lzop, pack_lzop_files, pack_odd_zip, pack_tar, pack_zip, pack_zstd
from projects import CHECKOUT, users

TEXT = b"".join(b"U%d^tier:gold\n" % number for number in range(500))
PACKED = {
    "a.gz": pack_gzip(TEXT),
    "a.lzo": pack_lzop(TEXT),
    "a.zip": pack_zip(a=TEXT),
    "a.7z": pack_7z(a=TEXT),
    "a.zst": pack_zstd(TEXT),
    "a.bz2": bz2.compress(TEXT),
    "a.xz": lzma.compress(TEXT),
    "a.tgz": pack_gzip(pack_tar(a=TEXT)),
    "deflate64.zip": pack_odd_zip(TEXT),
    "bz2.zip": pack_zip(zipfile.ZIP_BZIP2, a=TEXT),
    "lzma.zip": pack_zip(zipfile.ZIP_LZMA, a=TEXT),
}
STREAMS = {"a.gz": pack_gzip, "a.zst": pack_zstd, "a.bz2": bz2.compress, "a.xz": lzma.compress}
ARCHIVES = {
    "a.zip": pack_zip,
    "a.7z": pack_7z,
    "a.lzo": pack_lzop_files,
    "a.tar": pack_tar,
    "a.tar.xz": lambda **members: lzma.compress(pack_tar(**members)),
}


@pytest.fixture
def read(tmp_path):
    def read(name, data, compression="auto", max_gb=1, members=None):
        (tmp_path / "fetched").write_bytes(data)
        parts = unpack(tmp_path / "fetched", name, compression, max_gb, members)
        return [(part.member, part.path.read_bytes()) for part in parts]

    return read


@pytest.mark.parametrize("name", PACKED)
def test_the_ending_names_the_compression_in_any_case(read, name):
    assert [data for _, data in read(name.upper(), PACKED[name])] == [TEXT]


def test_the_setting_overrides_the_ending(read):
    assert read("a.csv", PACKED["a.gz"], "gzip") == read("a.gz", TEXT, "none") == [(None, TEXT)]


@pytest.mark.parametrize(("name", "pack"), [*STREAMS.items(), ("a.lzo", pack_lzop)])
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


@pytest.mark.parametrize(("name", "pack"), ARCHIVES.items())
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


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.7z", pack_7z(password="secret", a=TEXT)),
        ("a.zip", pack_odd_zip(TEXT, 8, flags=1)),
        ("aes.zip", pack_odd_zip(TEXT, 99, flags=1)),
    ],
    ids=["7z", "zip", "aes"],
)
def test_an_encrypted_archive_says_so(read, name, data):
    with pytest.raises(FileError, match="Password") as raised:
        read(name, data)
    assert raised.value.reason == "undecryptable"


@pytest.mark.parametrize("name", [*PACKED, "a.csv"])
def test_a_file_that_expands_too_far_is_refused(read, name):
    with pytest.raises(FileError, match="`max_file_gb`") as raised:
        read(name, PACKED.get(name, TEXT), max_gb=1e-6)
    assert raised.value.reason == "too_large"


@pytest.mark.parametrize(("name", "pack"), STREAMS.items())
@pytest.mark.parametrize("read_bytes", [1, 7, 1 << 17])
def test_padding_after_a_stream_is_harmless_and_anything_else_is_not(read, monkeypatch, name, pack, read_bytes):
    monkeypatch.setattr(streams, "READ_BYTES", read_bytes)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1000)
    whole = pack(TEXT)
    for padding in [b"\n", b"\r\n", b"\x1a", bytes(512)]:
        assert read(name, whole + padding + whole + padding) == [(None, TEXT * 2)]
    for damaged in [
        whole[:-1] + b"\n",
        whole + whole[:1],
        whole + whole[:-9],
        whole + b"X" + whole[1:],
        whole + b"\nU9^",
    ]:
        with pytest.raises(FileError, match="cannot be unpacked"):
            read(name, damaged)


def test_a_gzip_header_with_a_name_may_span_two_reads(read, monkeypatch):
    with gzip.GzipFile("customers.csv", "wb", fileobj=(buffer := io.BytesIO())) as file:
        file.write(TEXT)
    for size in range(1, 30):
        monkeypatch.setattr(streams, "READ_BYTES", size)
        assert read("a.gz", buffer.getvalue() * 2) == [(None, TEXT * 2)]


def test_a_tar_file_that_is_cut_or_joined_to_another_is_corrupt(read):
    whole = pack_tar(a=b"1", b=b"2")
    for damaged in [whole[:1024], whole[:1100], whole[:1536], whole[:2048], whole + whole]:
        with pytest.raises(FileError, match="cannot be unpacked as tar"):
            read("a.tar", damaged)


def test_the_first_bytes_name_the_compression_that_the_ending_does_not(read):
    shown = [compression_of(data[:64]) for data in PACKED.values()]
    assert shown == ["gzip", "lzo", "zip", "7z", "zstd", "bz2", "xz", "gzip", "zip", "zip", "zip"]
    assert {compression_of(text.encode()) for text in ["", "id\n", "BZh1,x", "PK,name", "Ärzte", "Étage"]} == {None}
    with pytest.raises(FileError, match="`compression: xz`"):
        read("a.gz", PACKED["a.xz"])


def test_a_workbook_is_handed_on_whole(read):
    workbook = pack_zip(**{"[Content_Types].xml": "<Types/>", "xl/workbook.xml": ""})
    assert read("a.xlsx", workbook, "zip") == [(None, workbook)]


@pytest.mark.parametrize(("name", "pack"), ARCHIVES.items())
def test_members_chooses_by_name_or_path_and_lists_what_is_there_if_none_fits(read, name, pack):
    archive = pack(**{"README.txt": b"0", "out/a.csv": b"1", "old/a.csv": b"2"})
    assert read(name, archive, members="a.*") == [("old/a.csv", b"2"), ("out/a.csv", b"1")]
    assert read(name, archive, members="out/*") == [("out/a.csv", b"1")]
    with pytest.raises(FileError, match=r"holds .*'old/a\.csv', 'out/a\.csv'") as raised:
        read(name, archive, members="b.csv")
    assert raised.value.reason == "no_member"


def test_a_single_file_is_no_member_and_must_fit_members_by_its_own_name(read):
    assert read("a.csv.lzo", pack_lzop(TEXT, name="a.csv"), members="*.csv") == [(None, TEXT)]
    with pytest.raises(FileError, match="no archive"):
        read("orders.csv", TEXT, members="lines.csv")


@pytest.mark.parametrize(
    ("name", "pack"),
    [*STREAMS.items(), ("a.zip", lambda data: pack_zip(a=data)), ("a.7z", lambda data: pack_7z(a=data))],
)
def test_a_bomb_is_refused_early_but_no_small_file_and_no_repetitive_table_is_one(
    read, tmp_path, monkeypatch, name, pack
):
    bomb, table = pack(b"0" * 8_000_000), b"".join(b"%d%s\n" % (number, b"," * 500) for number in range(2000))
    assert len(read(name, bomb)[0][1]) == 8_000_000
    monkeypatch.setattr(spool, "BYTES_AT_ANY_RATIO", 100_000)
    assert read(name, pack(table))[0][1] == table
    with pytest.raises(FileError, match="times its size") as raised:
        read(name, bomb * 1000 if name == "a.gz" else bomb)
    assert raised.value.reason == "too_large"
    assert (tmp_path / "part_0").stat().st_size < 70_000_000


def test_a_file_that_would_fill_the_disk_fails_alone_and_lands_once_there_is_room(project, monkeypatch):
    project.declare(a=users("a"))
    project.put("a/1.csv.gz", pack_gzip(b"id\n" + TEXT))
    project.put("a/2.csv.gz", pack_gzip(b"id\nB\n"))
    with monkeypatch.context() as patch:
        usage = shutil.disk_usage(project.folder)._replace(free=len(TEXT) + 100)
        patch.setattr(shutil, "disk_usage", lambda _: usage)
        assert "1.csv.gz failed (too_large). Unpacking it would fill" in project.land()[0]
    assert project.land() == ["a: 1.csv.gz landed, 500 lines"]


def test_members_with_different_columns_fail_until_members_is_set(project):
    project.declare(a=users("a"))
    project.put("a/1.zip", pack_zip(a="id,city\nA,Ely\n", b="City;ID;\nRye;B;\n", empty=""))
    project.put("a/2.lzo", pack_lzop_files(a=b"id,city\nA,Ely\n", b=b"id,tier\nB,gold\n"))
    landed, failed = project.land()
    assert landed == "a: 1.zip landed, 2 lines"
    assert "failed (mixed_members). Its members 'a' and 'b' have different columns" in failed
    project.declare(a=users("a", members="*"))
    assert project.land() == ["a: 2.lzo landed, 2 lines"]
