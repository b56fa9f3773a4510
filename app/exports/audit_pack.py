"""A closed month as one ZIP file for an auditor, with checksums."""

import hashlib
import io
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pyarrow.parquet as pq

from app.exports.formats import export
from app.exports.plain import as_csv
from models.operations.audit_pack import STATEMENT_SQL, Pack
from models.statements.statement import Statement

_ALSO_AS_CSV = ("invoices", "rates", "exchange_rates", "recharges", "tariffs", "reservations", "loads")
_ABOUT = """{reference}. {status}

statement.html, statement.csv   What each team was charged.
statement-lines.csv             Every line of the statement.
statement-hashed.json           The statement as it was hashed. Its SHA-256 is the one printed on the statement.
settings.json                   The settings that the month was closed with.
SHA256SUMS                      Check every file with: sha256sum -c SHA256SUMS
"""
_TABLES = """tables/                         Every ledger line as closed, the prices, the invoices, and the loads with
                                their digests, as Parquet. The short ones are also here as CSV.
statement.sql                   Recomputes each team's total from those tables.
"""
_NO_TABLES = """
The ledger is not here: this month was closed before version 0.2.0, and data or settings have changed since.
"""


def file_name(statement: Statement) -> str:
    return f"audit-{statement.reference}.zip"


def as_zip(pack: Pack) -> bytes:
    statement = pack.statement
    about = _ABOUT.format(reference=statement.reference, status=statement.status_text)
    files = {
        "README.txt": (about + (_TABLES if pack.tables else _NO_TABLES)).encode(),
        "statement.html": export(statement, "html"),
        "statement.csv": export(statement, "csv"),
        "statement-lines.csv": export(statement, "csv", detail=True),
        "statement-hashed.json": statement.hashed_content(),
        "settings.json": pack.settings.encode(),
    }
    if pack.tables:
        files["statement.sql"] = STATEMENT_SQL.encode()
    for name, content in pack.tables.items():
        files[f"tables/{name}.parquet"] = content
        if name in _ALSO_AS_CSV:
            rows = pq.read_table(io.BytesIO(content))
            files[f"tables/{name}.csv"] = as_csv(rows.to_pylist(), rows.column_names).encode()
    files["SHA256SUMS"] = "".join(
        f"{hashlib.sha256(one).hexdigest()}  {name}\n" for name, one in files.items()
    ).encode()
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)  # without the time of the export, so the bytes stay the same
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return file.getvalue()
