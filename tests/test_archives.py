"""Archives of invented files."""

import bz2
import gzip
import io
import lzma
import random
import struct
import tarfile
import tracemalloc
import zipfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import pytest
from bunrui.tasks.ingest import archives, limits, sources
from bunrui.tasks.ingest.imports import HUGE_BYTES, plan_imports, read_file, read_partition, read_source
from bunrui.tasks.ingest.purposes import ingest_purpose
from bunrui.tasks.ingest.readers import read_records
from bunrui.tasks.ingest.record import Reject
from bunrui.tasks.ingest.sources import Source, find_files
from bunrui.tasks.ingest.streams import Content
from bunrui.tasks.lake.run import open_run
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import INVENTED, st36, st36_claims, table_text

TIFF = b"II*\0" + bytes(100)
NOTICE = b"<p:UnexaminedPatentPublicationAmendment xmlns:p='urn:example'/>"


def gazette(serial, claim="電極。"):
    return st36(f"2020{serial:06}", body=st36_claims(claim)).encode()


GAZETTES = {f"{serial}.xml": gazette(serial) for serial in (1, 2, 3)}
IDS = ["JP2020000001A", "JP2020000002A", "JP2020000003A"]


class Pipe(io.BytesIO):
    """zipfile cannot go back in it, and so writes each member's sizes after the member."""

    def seek(self, *_):
        raise OSError


def zipped(files, method=zipfile.ZIP_DEFLATED, zip64=False, onto=io.BytesIO):
    with zipfile.ZipFile(content := onto(), "w", method) as archive:
        for name, data in files.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(data)
    return content.getvalue()


def tarred(files, compress=bytes, **options):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w", **options) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return compress(content.getvalue())


PACKERS = {
    "zip": zipped,
    "stored": partial(zipped, method=zipfile.ZIP_STORED),
    "zip with bzip2": partial(zipped, method=zipfile.ZIP_BZIP2),
    "zip with lzma": partial(zipped, method=zipfile.ZIP_LZMA),
    "zip64": partial(zipped, zip64=True),
    "piped": partial(zipped, onto=Pipe),
    "piped zip64": partial(zipped, zip64=True, onto=Pipe),
    "tar": tarred,
    "gnu tar": partial(tarred, format=tarfile.GNU_FORMAT),
    "tar.gz": partial(tarred, compress=gzip.compress),
    "tar.bz2": partial(tarred, compress=partial(bz2.compress, compresslevel=1)),
    "tar.xz": partial(tarred, compress=partial(lzma.compress, preset=0)),
}
packers = st.sampled_from(list(PACKERS.values()))


def outcome(content, field="doc_id", say=print):
    items = list(read_source(Source("a", content, say), read_records))
    return [i[field] for i in items if not isinstance(i, Reject)], [str(i) for i in items if isinstance(i, Reject)]


@pytest.fixture
def streamed(monkeypatch):
    """Small members take the way of large ones."""
    monkeypatch.setattr(archives, "HELD_BYTES", 1000)
    monkeypatch.setattr(sources, "HEAD_BYTES", 1000)


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_every_packing_gives_the_files_and_leaves_nothing_on_disk(pack):
    Path("download").write_bytes(pack({f"./{name}": data for name, data in GAZETTES.items()} | {"._1.xml": b"\0"}))
    assert [record["doc_id"] for record in read_file(Path("download"), read_records)] == IDS
    assert list(Path().iterdir()) == [Path("download")]


@settings(max_examples=25)
@given(st.lists(packers, min_size=2, max_size=3), st.booleans())
def test_archives_nest_in_any_order(packs, is_streamed):
    files = GAZETTES | {"4.csv": table_text(INVENTED[:3]).encode("cp932")}
    expected = outcome(zipped(files))
    for pack in packs:
        files = {"inner": pack(files)}
    with pytest.MonkeyPatch.context() as patch:
        if is_streamed:
            patch.setattr(archives, "HELD_BYTES", 0)
            patch.setattr(sources, "HEAD_BYTES", 700)
        assert outcome(files["inner"]) == expected


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_file_may_be_compressed_alone(compress):
    assert outcome(compress(gazette(1)), "place") == (["a"], [])
    assert outcome(compress(gazette(1))[:-9]) == ([], ["a: it is damaged or cut off"])


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-8"])
def test_japanese_names_with_backslashes(encoding):
    name = "検索結果\\一覧表.xml"
    stand_in = "x" * len(name.encode(encoding))
    in_zip = zipped({stand_in: gazette(1)}).replace(stand_in.encode(), name.encode(encoding))
    in_tar = tarred({name: gazette(1)}, format=tarfile.GNU_FORMAT, encoding=encoding)
    for content in (in_zip, in_tar, zipped({name: gazette(1)}), tarred({name: gazette(1)})):
        assert outcome(content, "place") == (["a/検索結果/一覧表.xml"], [])


@pytest.mark.parametrize("pack", [PACKERS["tar.gz"], lambda files: tarred({"b": zipped(files)}, gzip.compress)])
def test_no_member_makes_an_archive_be_unpacked_from_its_start_again(streamed, pack):
    class Counted(io.BytesIO):
        taken = 0

        def read(self, size=-1):
            Counted.taken += len(data := super().read(size))
            return data

    data = pack({f"{n:03}.xml": gazette(n, random.Random(n).randbytes(2000).hex()) for n in range(1, 101)})
    ids, rejects = outcome(Content(len(data), lambda: nullcontext(Counted(data))))
    assert (len(ids), rejects) == (100, [])
    assert len(data) < Counted.taken < 12 * len(data)


def test_salvage_does_not_start_again_for_each_member_either(streamed):
    opened = []
    cut_off = zipped({f"{n}.txt": b"" for n in range(200)}, onto=Pipe)[:-30]
    packed = gzip.compress(cut_off + random.Random(0).randbytes(2000))
    _, rejects = outcome(Content(len(packed), lambda: opened.append(1) or nullcontext(io.BytesIO(packed))))
    assert len(rejects) == 201
    assert len(opened) < 20


def test_a_large_member_is_never_held_whole(monkeypatch):
    monkeypatch.setattr(archives, "HELD_BYTES", 1000)
    table = ("要約\n" + ("電極" * 5_000 + "\n") * 600).encode()
    source = Source("a", tarred({"b.csv": table}, partial(gzip.compress, compresslevel=1)))
    tracemalloc.start()
    records = sum(1 for _ in read_source(source, read_records))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert records == 600
    assert peak < len(table) / 2


@pytest.mark.parametrize("name", ["zip", "stored", "zip64", "piped", "piped zip64", "tar", "tar.gz", "tar.xz"])
def test_an_archive_that_is_cut_off_keeps_what_came_before(name):
    content = PACKERS[name](GAZETTES | {"4.tif": random.Random(0).randbytes(50_000)})
    ids, rejects = outcome(content[:-30_000])
    assert ids == IDS
    assert rejects[-1] == "a: it is damaged or cut off. The files before that point were read"


def test_a_cut_off_zip_is_not_taken_for_the_zip_inside_it():
    content = zipped({"1.xml": gazette(1), "b.zip": zipped({"2.xml": gazette(2)})}, zipfile.ZIP_STORED)
    ids, [reject] = outcome(content[: content.rindex(b"PK\x05\x06", 0, -22) + 22])
    assert (ids, "cut off" in reject) == (IDS[:2], True)


@given(packers, st.floats(0.05, 0.99), st.booleans())
def test_no_file_is_lost_without_a_word(pack, share, is_cut):
    content = bytearray(pack(GAZETTES))
    at = int(len(content) * share)
    content[at:] = b"" if is_cut else bytes([content[at] ^ 0x40]) + content[at + 1 :]
    ids, rejects = outcome(bytes(content))
    assert len(ids) == 3 or rejects


def test_a_cut_off_workbook_is_not_salvaged_as_an_archive():
    content = zipped({"[Content_Types].xml": b"<Types/>", "xl/workbook.xml": b"<workbook/>"})
    assert outcome(content[:-30]) == ([], ["a: it is a damaged or incomplete Excel or Word file"])


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.FIFOTYPE])
def test_links_and_devices_are_not_followed(kind):
    Path("outside.xml").write_bytes(gazette(9))
    link = tarfile.TarInfo("link.xml")
    link.type, link.linkname = kind, str(Path("outside.xml").absolute())
    ids, [reject] = outcome(link.tobuf() + tarred(GAZETTES))
    assert (ids, reject) == (IDS, "a/link.xml: it is a link, a device or a sparse file, and is not followed")


def with_directory_field(content, offset, layout, value):
    """Changes what the directory says of the first member."""
    content = bytearray(content)
    struct.pack_into(layout, content, content.index(b"PK\x01\x02") + offset, value)
    return bytes(content)


@pytest.mark.parametrize(
    ("field", "reason"),
    [
        ((8, "<H", 1), "password"),
        ((10, "<H", 9), "Deflate64"),
        ((24, "<L", 10), "damaged"),
        ((24, "<L", 9999), "damaged"),
    ],
)
def test_a_member_that_cannot_be_unpacked_fails_alone(field, reason):
    ids, [reject] = outcome(with_directory_field(zipped(GAZETTES), *field))
    assert ids == IDS[1:]
    assert reject.startswith("a/1.xml: ")
    assert reason in reject


@pytest.mark.parametrize("length", [28, 32], ids=["name", "comment"])
def test_a_damaged_directory_hides_no_member(length):
    ids, [reject] = outcome(with_directory_field(zipped(GAZETTES), length, "<H", 9999))
    assert (ids, "damaged" in reject) == (IDS, True)


def test_members_that_overlap_are_read_once():
    content = zipped({"1.xml": gazette(1)})
    start, end = content.index(b"PK\x01\x02"), content.index(b"PK\x05\x06")
    directory = content[start:end] * 50
    content = content[:start] + directory + struct.pack("<4s4x2H2L2x", b"PK\x05\x06", 50, 50, len(directory), start)
    ids, [reject] = outcome(content)
    assert (ids, "damaged" in reject) == (IDS[:1], True)


@pytest.mark.parametrize(
    ("head", "kind"),
    [
        (b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
        (b"Rar!\x1a\x07\x01\0", "a RAR archive"),
        (b"\x20\0-lh5-", "an LZH archive"),
        (bytes(32768) + b"\1CD001\1", "an ISO disc image"),
        (TIFF, "an image"),
    ],
    ids=range(5),
)
def test_other_kinds_of_file_are_named(head, kind):
    Path("b").write_bytes(head + bytes(100))
    [reject] = read_file(Path("b"), read_records)
    assert reject.reason.startswith(f"it is {kind}")


ZEROS = bytes(1 << 20)


@pytest.mark.parametrize(
    "content",
    [
        zipped({"b": ZEROS * 2}),
        zipped({"[Content_Types].xml": b"", "xl/b.xml": ZEROS * 2}),
        gzip.compress(ZEROS * 2),
        tarred({"b.tif": TIFF + ZEROS * 2}, gzip.compress),
        zipped({f"{n}.zip": zipped({".hidden": ZEROS[::2]}) for n in range(20)}),
    ],
    ids=["zip", "xlsx", "gz", "tar.gz", "each one small"],
)
def test_too_much_expansion_is_one_reject(monkeypatch, content):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1 << 20)
    _, [reject] = outcome(content)
    assert "over the limit of 200 times its own size" in reject


def test_a_workbook_that_understates_a_part_is_refused():
    content = zipped({"xl/b.xml": ZEROS, "[Content_Types].xml": b""})
    assert outcome(with_directory_field(content, 24, "<L", 10))[1] == [
        "a: it is a damaged or incomplete Excel or Word file"
    ]


def test_nesting_has_a_limit():
    content = gazette(1)
    for _ in range(limits.NESTING.most):
        content = zipped({"b": content})
    assert outcome(content) == (IDS[:1], [])
    _, [reject] = outcome(gzip.compress(content))
    assert "over the limit of 5 levels" in reject


@pytest.mark.parametrize(
    ("opening", "limit"),
    [("<?xml", "64 MiB"), ("%PDF-", "256 MiB"), ("要約\n" + "電極" * 200_000, "10,000,000 characters")],
    ids=["XML", "PDF", "line"],
)
def test_a_huge_file_is_refused_from_its_opening(lake, opening, limit):
    with Path("b").open("wb") as file:
        file.write(opening.encode())
        file.truncate(HUGE_BYTES + 1)
    with open_run(lake, "test", create=True) as run:
        purpose = ingest_purpose(run, {}, {})
        [done] = read_partition(plan_imports(run, {Path("b"): None}, purpose), purpose, run.staging).imports
    assert done.sha256 is None
    assert f"b: it is over the limit of {limit}" in str(*done.rejects)


OLD, NEW = "DOCUMENT/B9/0006409001/0006409201/0006409211", "DOCUMENT/P_A1/2020000001/2020000001/2020000001"
BULK = {
    "ABSTRACT.csv": b"A_001,20200227,2020-001\r\n",
    "COPYRGHT": b"Copyright",
    "DOCUMENT_LIST.csv": b"JP,2020000001,A,20200227\r\n",
    "DOCUMENT/P_A1/CONTENTS1.csv": "30,1(1),特開2020-000001,電池\r\n".encode(),
    f"{NEW}/2020000001.xml": gazette(1),
    f"{NEW}/2020000001000001.tif": TIFF,
    f"{NEW}/2020000001000002/2020000001.xml": gazette(1, "添付。"),
    f"{NEW}/2020000001.pdf": b"%PDF-1.4",
    f"{NEW.replace('A1', 'A5')}/2020000001.xml": NOTICE,
    "DOCUMENT/B9/0006409001/0006409201/0006409217.xml": gazette(2),
    f"{OLD}/0006409211.xml": gazette(3),
    f"{OLD}/0006409211.pos": b"\0\1",
    "XSD/Common.xsd": b"<schema/>",
    "DTD/gat-a.dtd": b"<!ELEMENT p ANY>",
}
PASSED_OVER = "passed over 11 files of drawings, indexes, attachments or amendment notices."


@pytest.mark.parametrize("pack", [zipped, PACKERS["tar.gz"]])
@pytest.mark.parametrize("folder", ["", "JPA_2020001/"])
def test_only_the_gazettes_of_a_bulk_download_are_read(pack, folder):
    messages = []
    content = pack({folder + name: data for name, data in BULK.items()})
    assert outcome(content, "claims", messages.append) == ([["電極。"]] * 3, [])
    assert messages == [f"a: {PASSED_OVER}"]


def test_an_archive_of_nothing_but_notices_says_so():
    content = zipped({name: data for name, data in BULK.items() if data == NOTICE})
    assert outcome(content) == outcome(zipped({})) == ([], ["a: it is an archive with no document in it"])


def test_a_bulk_download_may_have_been_unpacked(capsys):
    for name, data in BULK.items():
        (path := Path("bulk", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    files = find_files([Path("bulk")], Path("lake"))
    assert sorted(file.read_bytes() for file in files) == list(GAZETTES.values())
    assert capsys.readouterr().err == f"bulk: {PASSED_OVER}\n"
    assert find_files([Path("bulk", NEW)], Path("lake")) == [Path("bulk", NEW, "2020000001.xml")]
    [notice] = find_files([Path("bulk", NEW.replace("A1", "A5"), "2020000001.xml")], Path("lake"))
    assert "only a notice of amendments" in str(*read_file(notice, read_records))


@pytest.mark.parametrize("name", ["ABSTRACT.csv", "DOCUMENT/A/mine.csv", "DOCUMENT/2024/202401/20240105/mine.csv"])
def test_a_users_own_table_is_not_taken_for_part_of_a_download(name):
    ids, rejects = outcome(zipped({name: table_text(INVENTED[:2]).encode()}))
    assert (len(ids), rejects) == (2, [])


def test_a_compressed_tar_that_swells_from_its_start_is_refused_before_any_member(monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1 << 20)
    ids, [reject] = outcome(tarred({f"{n}.xml": gazette(1) + b" " * 50_000 for n in range(50)}, bz2.compress))
    assert (ids, "200 times its own size" in reject) == ([], True)
