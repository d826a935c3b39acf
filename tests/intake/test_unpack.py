import gzip
import io
import json
import os
import random
import tarfile
import tracemalloc
import zipfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.intake import budget
from pauta.intake.found import Document, SetAside
from pauta.intake.names import readable
from pauta.intake.unpack import unpack
from pauta.intake.walk import open_root
from pauta.settings import Settings
from tests.fixtures.archives import tarred, write_files, zipped

NOISE = random.Random(0).randbytes(200_000)
DEFAULTS = Settings.model_construct()


def find(folder, files, **limits):
    write_files(folder, files)
    for entry in open_root(folder, []).walk():
        yield from [entry] if isinstance(entry, SetAside) else unpack(entry, DEFAULTS.model_copy(update=limits), folder)


def scan(folder, files, **limits):
    """Each file's bytes, or the reason it was set aside."""
    fates = {}
    for found in find(folder, files, **limits):
        name = readable(found.location).removeprefix(f"{folder}/")
        if isinstance(found, Document):
            with found.content.file as file:
                fates[name] = file.read()
        elif found.status != "opened":
            fates[name] = f"{found.status}: {found.reason}"
    return fates


@pytest.fixture
def small_allowance(monkeypatch):
    monkeypatch.setattr(budget, "_ALWAYS_ALLOWED", 1 << 20)


def test_folders_are_read_to_any_depth_whatever_the_names(tmp_path):
    files = {"Seção/Decisão.PDF": b"a", "x/y/z/no extension": b"b", "empty.pdf": b"", "big.pdf": NOISE * 11}
    assert scan(tmp_path, files) == files


def test_clutter_tables_and_recordings_are_skipped_with_their_reason(tmp_path):
    reasons = {"THUMBS.DB": "clutter", "__MACOSX/a.pdf": "clutter", "._a.pdf": "clutter", "~$a.docx": "clutter"}
    reasons |= {"cases.XLSX": "table", "hearing.mp4": "not_a_document"}
    files = dict.fromkeys(reasons, b"x")
    found = scan(tmp_path, files | {"a.zip": zipped(files)})
    assert found == {prefix + name: f"skipped: {why}" for name, why in reasons.items() for prefix in ("", "a.zip!/")}


def test_links_are_followed_but_not_round_in_circles(tmp_path):
    write_files(tmp_path, {"elsewhere/a.pdf": "a", "root/b.pdf": "b"})
    root = tmp_path / "root"
    for name, target in {"linked": "../elsewhere", "loop": ".", "broken.pdf": "gone"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    expected = {"linked/a.pdf": b"a", "b.pdf": b"b", "broken.pdf": "refused: unreadable", "pipe": "skipped: not_a_file"}
    assert scan(root, {}) == expected


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_nested_archives_are_opened_by_their_content(tmp_path, compression):
    inner = tarred({"./d/a.pdf": b"a", "deep.ZIP": zipped({"b.pdf": b"b"}, zipfile.ZIP_STORED)})
    outer = tarred(
        {"backup.dat": zipped({"in.tar": inner}, zipfile.ZIP_STORED), "c.pdf.gz": gzip.compress(b"c")}, compression
    )
    assert scan(tmp_path, {"x": outer}) == {
        "x!/backup.dat!/in.tar!/d/a.pdf": b"a",
        "x!/backup.dat!/in.tar!/deep.ZIP!/b.pdf": b"b",
        "x!/c.pdf.gz": b"c",
    }


def test_office_documents_are_not_taken_for_archives(tmp_path):
    docx, odt = (
        zipped({"[Content_Types].xml": "", "word/document.xml": "x"}),
        zipped({"mimetype": "", "content.xml": ""}),
    )
    files = {"a.docx": docx, "misnamed.doc": docx, "b.odt": odt, "cut.docx": docx[:60]}
    assert scan(tmp_path, files | {"z.zip": zipped({"a.docx": docx})}) == files | {"z.zip!/a.docx": docx}


@pytest.mark.parametrize("name", ["Decisão nº 1.pdf", "ACÓRDÃO.pdf", "città.pdf", "petição.pdf", "José.pdf"])
@pytest.mark.parametrize("encoding", ["cp850", "cp1252", "utf-8"])
def test_names_in_legacy_encodings_are_read(tmp_path, name, encoding):
    raw = name.encode(encoding)
    files = {
        "a.zip": zipped({"x" * len(raw): "a"}).replace(b"x" * len(raw), raw),
        "a.tar": tarred({name: b"a"}, format=tarfile.GNU_FORMAT, encoding=encoding),
        os.fsdecode(raw): "a",
    }
    assert set(scan(tmp_path, files)) == {f"a.zip!/{name}", f"a.tar!/{name}", name}


def test_no_member_is_written_under_its_own_name(tmp_path):
    link, file = tarfile.TarInfo("link.pdf"), io.BytesIO()
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside.pdf")
    with tarfile.open(fileobj=file, mode="w") as archive:
        archive.addfile(link)
    files = {"a.zip": zipped({"../outside.pdf": NOISE * 6, "..\\b.pdf": "b"}), "b.tar": file.getvalue()}
    found = scan(tmp_path / "in", files)
    assert found == {
        "a.zip!/../outside.pdf": NOISE * 6,
        "a.zip!/../b.pdf": b"b",
        "b.tar!/link.pdf": "skipped: not_a_file",
    }
    assert {path.name for path in tmp_path.rglob("*")} == {"in", "a.zip", "b.tar"}


def with_password(archive):
    at = archive.index(b"PK\x01\x02") + 8
    return archive[:at] + b"\x01" + archive[at + 1 :]


TWO = {"a.pdf": b"a", "b.pdf": NOISE}


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("x.zip", zipped(TWO)[:-500], {"": "refused: corrupt_archive"}),
        ("x.zip", b"<html>404</html>", {"": "refused: corrupt_archive"}),
        ("x.zip", zipped({}), {"": "skipped: empty_archive"}),
        (
            "x.zip",
            zipped(TWO).replace(NOISE[99:109], bytes(10)),
            {"!/a.pdf": b"a", "!/b.pdf": "refused: corrupt_archive"},
        ),
        ("x.zip", with_password(zipped(TWO)), {"!/a.pdf": "refused: password_protected", "!/b.pdf": NOISE}),
        ("x.zip", zipped({"a.pdf": "a"}, zipfile.ZIP_LZMA), {"!/a.pdf": "refused: unsupported_archive"}),
        ("x.7z", b"7z\xbc\xaf\x27\x1c....", {"": "refused: unsupported_archive"}),
        ("x.tar", tarred(TWO)[:1024], {"!/a.pdf": b"a", "": "refused: corrupt_archive"}),
        ("x.tar", tarred(TWO).replace(b"b.pdf", b"c.pdf"), {"!/a.pdf": b"a", "": "refused: corrupt_archive"}),
        (
            "x.tgz",
            tarred(TWO, "gz")[:150_000],
            {"!/a.pdf": b"a", "!/b.pdf": "refused: corrupt_archive", "": "refused: corrupt_archive"},
        ),
    ],
    ids=range(10),
)
def test_a_faulty_archive_gives_what_it_can_and_accounts_for_the_rest(tmp_path, name, data, expected):
    assert scan(tmp_path, {name: data}) == {name + inside: fate for inside, fate in expected.items()}


def test_a_file_over_the_size_limit_is_refused_wherever_it_is(tmp_path):
    big = NOISE * 6
    files = {"a.pdf": big, "b.pdf.gz": gzip.compress(big, 1), "c.zip": zipped({"big.pdf": big, "small.pdf": "s"})}
    refused = dict.fromkeys(["a.pdf", "b.pdf.gz", "c.zip!/big.pdf"], "refused: too_large")
    assert scan(tmp_path, files, max_file_mb=1) == refused | {"c.zip!/small.pdf": b"s"}


def test_archives_nested_past_the_limit_are_refused(tmp_path):
    two_deep = tarred({"2.zip": zipped({"a.pdf": "a", "3.zip": zipped({"b.pdf": "b"})})}, "gz")
    found = scan(tmp_path, {"1.tgz": two_deep}, max_archive_depth=2)
    assert found == {"1.tgz!/2.zip!/a.pdf": b"a", "1.tgz!/2.zip!/3.zip": "refused: archive_too_deep"}


@pytest.mark.usefixtures("small_allowance")
def test_what_expands_too_far_is_refused_in_little_memory(tmp_path):
    zeros = bytes(20 << 20)
    fanned = zipped({f"{n}.zip": zipped({"z.txt": zeros[:900_000]}) for n in range(9)})
    write_files(
        tmp_path, {"a.zip": zipped({"z.txt": zeros, "ok.pdf": "ok"}), "b.gz": gzip.compress(zeros), "c.zip": fanned}
    )
    tracemalloc.start()
    found = scan(tmp_path, {})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found["a.zip!/z.txt"] == found["b.gz"] == found["c.zip!/8.zip!/z.txt"] == "refused: archive_expansion"
    assert found["a.zip!/ok.pdf"] == b"ok"
    assert peak < 10 << 20


def test_rows_of_ready_text_are_documents_and_a_bad_row_stops_no_other(tmp_path):
    rows = [
        '{"id": "a", "text": "Decisão"}',
        "",
        '{"Texto": "b"}',
        '{"id": 4}',
        "{broken",
        '{"text": "c", "secret": "Ana"}',
    ]
    files = {"t.jsonl": "\n".join(rows), "manifest.jsonl": '{"file": "a.pdf"}', "junk.jsonl": "junk"}
    assert scan(tmp_path, files) == {
        "t.jsonl!/a": "Decisão".encode(),
        "t.jsonl!/line 3": b"b",
        **dict.fromkeys(["t.jsonl!/4", "t.jsonl!/line 5", "t.jsonl!/line 6", "junk.jsonl"], "refused: bad_row"),
        "manifest.jsonl": "skipped: table",
    }
    assert not any("Ana" in (found.advice or "") for found in find(tmp_path, {}) if isinstance(found, SetAside))


def test_ready_text_carries_its_language_and_metadata_even_inside_an_archive(tmp_path):
    rows = [{"text": "a", "language": "pt-BR", "secret": True, "filed_on": day} for day in ("01/02/2024", "03/25/2024")]
    first, *_ = find(
        tmp_path, {"a.zip": zipped({"t.jsonl.gz": gzip.compress("\n".join(map(json.dumps, rows)).encode())})}
    )
    assert (first.ready_text, first.language) == (True, "pt")
    assert first.description.facts.stated() == {"secret": True, "filed_on": date(2024, 1, 2)}


SOUND = [
    zipped({"a.pdf": "a" * 99, "in.tgz": tarred({"b.pdf": b"b"}, "gz")}),
    *(tarred({"é" * 60: b"a"}, c) for c in ("", "bz2", "xz")),
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from(SOUND),
    st.lists(st.tuples(st.integers(0, 1600), st.integers(0, 255)), max_size=4),
    st.integers(0, 60),
)
def test_no_damage_to_an_archive_raises_or_goes_unaccounted(tmp_path_factory, archive, changes, cut):
    data = bytearray(archive)
    for at, byte in changes:
        data[at % len(data)] = byte
    assert scan(tmp_path_factory.mktemp("damaged"), {"x.zip": bytes(data[: len(data) - cut])})
