"""However a table was saved, it gives the rows of the clean file."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from datetime import UTC, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest.files import validator
from ingest.files.unpack import zstd
from ingest.intake import read_file
from models.core.errors import Refused
from models.core.settings import Settings

HEADER = "service,task_id,finished_at,verdict,latency_ms\n"
FIRST, SECOND = "Café €,007,2026-11-02T12:10:00Z,pass,1500.5\n", "triage,7,2026-11-13T09:00:00Z,fail,\n"
CLEAN = HEADER + FIRST + SECOND
COLUMNS = HEADER.strip().split(",")
CELLS = [
    ["Café €", "007", datetime(2026, 11, 2, 12, 10), "pass", 1500.5],
    ["triage", "7", datetime(2026, 11, 13, 9), "fail", None],
]
ROWS = [dict(zip(COLUMNS, cells, strict=True)) for cells in CELLS]


def tarred(*names):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as tar:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = len(CLEAN.encode())
            tar.addfile(member, io.BytesIO(CLEAN.encode()))
    return file.getvalue()


def zipped(content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("export.csv", content)
    return archive.getvalue()


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def parquet(rows):
    saved = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), saved)
    return saved.getvalue()


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "German Excel": CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"),
    "a sep line": "sep=^\n" + CLEAN.replace(",", "^"),
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "a DOS end mark and padding": CLEAN + "\x1a" + "\0" * 64,
    "colour codes": CLEAN.replace("triage", "\x1b[32mtriage\x1b[0m"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "titles and a footnote": f"Outcomes, November\nTeam:,ml\n\n{CLEAN}\nExported on 14 November",
    "empty rows": f"\n{HEADER},,,,\n{FIRST}\n\n{SECOND},,,,\n",
    "a repeated header": f"{HEADER}{FIRST}\ufeff{HEADER}{SECOND}",
    "a totals row": CLEAN + "Grand Total,,,,1500.5\n",
    "a row of units": HEADER.replace("_ms", "") + ",-,,,(s)\n" + FIRST.replace("1500.5", "1.5005") + SECOND,
    "other spellings of headers": " SERVICE,taskId,Finished At,Verdict*,Latency (ms)\n" + FIRST + SECOND,
    "padding": CLEAN.replace(",", " , ").replace("pass", '"pass"'),
    "Excel's text formula": CLEAN.replace("007", '="007"'),
    "accents stored apart": CLEAN.replace("é ", "e\u0301\xa0"),
    "last empty cells dropped": CLEAN.replace("fail,", "fail"),
    "words for nothing": CLEAN.replace("fail,", "fail,N/A"),
    "an index column": f",{HEADER}0,{FIRST}1,{SECOND}",
    "a Markdown table": f"{HEADER}-,-,-,-,-\n{FIRST}{SECOND}".replace(",", " | "),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "Zstandard": zstd.compress(HEADER.encode()) + zstd.compress((FIRST + SECOND).encode()),
    "zip": zipped(CLEAN),
    "tar.gz": tarred("._a.csv", "a.csv"),
    "JSON": json.dumps(ROWS, default=str),
    "wrapped JSON": json.dumps({"count": 2, "data": ROWS}, default=str, indent=2),
    "JSON by column": json.dumps({c: {"0": ROWS[0][c], "1": ROWS[1][c]} for c in COLUMNS}, default=str),
    "JSON from jq": "\n".join(json.dumps(row, default=str, indent=2) for row in ROWS),
    "JSON Lines": "\n".join(json.dumps(row, default=str) for row in ROWS),
    "xlsx": workbook(Notes=[["Read me"]], Data=[[], ["Report"], COLUMNS, *CELLS, ["Total", *[None] * 3, 1]]),
    "Parquet": parquet([row | {"finished_at": row["finished_at"].replace(tzinfo=UTC)} for row in ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_it_reads_like_the_clean_file(read, way):
    assert read(SAVED[way]) == ROWS


@pytest.mark.parametrize("way", ["clean", "tabs", "a sep line", "gzip", "JSON Lines", "Parquet"])
def test_a_clean_file_is_scanned_by_duckdb(read, monkeypatch, way):
    monkeypatch.delattr(validator, "spool")
    assert read(SAVED[way]) == ROWS


def test_a_tar_of_several_files_names_them(read):
    with pytest.raises(Refused, match=r"tar archive that holds a\.csv.*b\.csv"):
        read(tarred("a.csv", "b.csv"))


def test_a_large_file_keeps_its_order(read):
    rows = read(HEADER + "".join(f"a,{n},2026-11-02T12:10:00Z,pass,1\n" for n in range(300_000)))
    assert [row["task_id"] for row in rows] == [str(n) for n in range(300_000)]


def test_a_key_that_first_appears_late_in_json_lines_is_read(read):
    line = {"service": "a", "finished_at": "2026-11-02T12:10:00Z", "verdict": True}
    rows = read("\n".join(map(json.dumps, [*[line] * 1200, line | {"Task Type": "rare"}])))
    assert [rows[0]["task_type"], rows[-1]["task_type"]] == [None, "rare"]


def test_a_nested_key_is_mapped_with_a_dot(read):
    document = [{"service": "a", "finished_at": 1793621400, "grade": {"passed": False}}]
    assert read(json.dumps(document), map={"verdict": "grade.passed"})[0]["verdict"] == "fail"


def test_a_name_with_wildcards_means_only_that_file(read, tmp_path):
    (tmp_path / "a1.csv").write_text(HEADER + SECOND)
    assert read(CLEAN, name="a[1]*.csv") == ROWS


def test_another_encoding_can_be_named(read):
    content = CLEAN.replace("Café", "Поиск").encode("cp1251")
    assert read(content, encoding="cp1251")[0]["service"] == "Поиск €"


@pytest.mark.parametrize("name", ["東京", "営業", "検索", "研究", "サポート", "第一営業部", "A部"])
def test_shift_jis_is_read_once_named(read, name):
    content = CLEAN.replace("Café €", name).replace("verdict", "結果").encode("shift_jis")
    assert [row["service"] for row in read(content, map={"verdict": "結果"}, encoding="cp932")] == [name, "triage"]


def test_bytes_that_do_not_fit_the_encoding_are_refused(read):
    with pytest.raises(Refused, match=r"not a table in .* text .* Name its encoding with --encoding"):
        read(CLEAN.replace("Café €", "検索、研究").encode("shift_jis"))
    with pytest.raises(Refused, match="not a table in utf-8 text"):
        read(CLEAN.encode() + FIRST.encode("cp1252"), encoding="utf-8")


def test_a_file_that_is_not_unicode_is_loaded_with_a_warning(tmp_path):
    (file := tmp_path / "a.csv").write_bytes(CLEAN.encode("cp1252"))
    [warning] = read_file(file, "outcomes", Settings()).warnings
    assert "read as Windows-1252. If names look wrong, name another with --encoding" in warning


def test_western_names_in_windows_1252_are_never_taken_for_others(read):
    names = ["Größe", "São Paulo", "crème brûlée", "l’équipe", "“x”", "R&D—EU", "œuvre", "Žižek", "ação", "créée"]
    rows = read((HEADER + "".join(SECOND.replace("triage", name) for name in names)).encode("cp1252"))
    assert [row["service"] for row in rows] == names


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_an_accent_far_into_a_file_is_read(read, encoding):
    assert read((HEADER + SECOND * 40_000 + FIRST).encode(encoding))[-1] == ROWS[0]


def test_two_sheets_that_fit_are_not_chosen_between(read):
    book = workbook(October=[COLUMNS, CELLS[0]], November=[COLUMNS, CELLS[1]])
    with pytest.raises(Refused, match="--sheet October or --sheet November"):
        read(book)
    assert read(book, sheet="november") == ROWS[1:]


def test_a_bad_row_of_a_sheet_has_the_sheets_number(read):
    with pytest.raises(Refused, match="row 5: finished_at 'soon'"):
        read(workbook(Data=[[], [], COLUMNS, CELLS[0], ["a", "b", "soon", "pass"]]))


def test_typed_numbers_as_ids_have_no_decimals(read):
    assert read(workbook(Data=[COLUMNS, ["a", 1001, *CELLS[0][2:]]]))[0]["task_id"] == "1001"
    assert read(parquet([ROWS[0] | {"task_id": 1001.0}]))[0]["task_id"] == "1001"
    lines = [json.dumps(ROWS[0] | {"task_id": task}, default=str) for task in (1001.0, "1001.0")]
    assert [row["task_id"] for row in read("\n".join(lines))] == ["1001", "1001.0"]


def test_a_typed_number_keeps_its_decimal_point_beside_texts_with_commas(read):
    [row] = read(parquet([ROWS[0] | {"latency_ms": 1.234, "score": "0,5"}]))
    assert (row["latency_ms"], row["score"]) == (1.234, 0.5)


def test_totals_and_empty_rows_are_no_tasks_when_flags_give_the_rest(read):
    given = {"service": "a", "finished_at": "2026-11-02"}
    for ending in ("Total,10\n", ",\n"):
        rows = read(f"verdict,count\npass,9\nfail,1\n{ending}", set=given)
        assert [(row["verdict"], row["count"]) for row in rows] == [("pass", 9), ("fail", 1)]


def test_a_service_called_total_is_kept(read):
    assert read(HEADER + SECOND.replace("triage", "total"))[0]["service"] == "total"
