import gc
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from app.exports.plain import as_csv
from ingest.files.reading import rows_of
from ingest.files.records import from_records
from ingest.files.templates import template
from ingest.intake import OPENCOST_KINDS, ReadOptions
from models.core.errors import Refused
from models.core.kinds import KINDS
from models.core.settings import Settings

BERLIN = Settings(timezone="Europe/Berlin")
TASK = {"service": "a", "finished_at": datetime(2026, 11, 2, 12, tzinfo=UTC), "verdict": True}


def outcomes(*records, **options):
    return from_records("outcomes", iter(records), name="db", settings=BERLIN, options=ReadOptions(**options))


def test_python_values_are_typed_like_a_files():
    local = {"finished_at": datetime(2026, 11, 2, 12), "Task ID": 7, "score": Decimal("1.234"), "email": "x"}
    first, second = rows_of(outcomes(TASK, TASK | local, decimal="comma"))
    assert (first["finished_at"], first["verdict"]) == (datetime(2026, 11, 2, 12), "pass")
    assert (second["finished_at"], second["task_id"], second["score"]) == (
        datetime(2026, 11, 2, 11),
        "7",
        1.234,
    )
    assert "email" not in second


def test_records_are_mapped_and_checked():
    mapped = outcomes(TASK | {"state": "Good"}, map={"verdict": "state"}, values={"Good": "fail"})
    assert rows_of(mapped)[0]["verdict"] == "fail"
    with pytest.raises(Refused, match="db, record 2: latency_ms must be at least 0"):
        outcomes(TASK, TASK | {"latency_ms": -1})
    with pytest.raises(Refused, match="no column 'state'"):
        outcomes(TASK, map={"verdict": "state"})
    with pytest.raises(Refused, match="no column for verdict or score"):
        outcomes({"service": "a", "finished_at": "2026-11-02"})


def test_a_source_with_nothing_new_gives_an_empty_batch():
    assert rows_of(outcomes()) == []


def test_the_digest_covers_content_and_options():
    others = [
        outcomes(TASK | {"verdict": False}),
        outcomes(TASK, set={"service": "b"}),
        outcomes(TASK, timezone="UTC"),
    ]
    assert outcomes(TASK).digest == outcomes(TASK).digest
    assert len({batch.digest for batch in [outcomes(TASK), *others]}) == 4


def test_the_temporary_file_lasts_as_long_as_any_copy_of_the_batch():
    batch = replace(outcomes(TASK), cursor="1")
    folder, name = batch.rows.parent, batch.rows.name
    gc.collect()
    assert (folder / name).exists()
    del batch
    gc.collect()
    assert not (folder / name).exists()


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in OPENCOST_KINDS])
def test_every_template_loads(read, kind):
    assert len(read(as_csv(template(kind)), kind)) == len(template(kind)) > 0
