import json

from ingest.files.reading import rows_of
from ingest.intake import read_file
from models.core.settings import Settings


def test_a_cached_promptfoo_reply_is_not_a_task(tmp_path):
    graded = {"provider": {"id": "chat"}, "success": True, "gradingResult": {"pass": True, "reason": "Passed"}}
    results = [graded | {"id": name, "response": {"cached": name == "again"}} for name in ("fresh", "again")]
    summary = {"timestamp": "2026-11-02T12:00:00Z", "stats": {"successes": 2}, "results": results}
    (file := tmp_path / "results.json").write_text(json.dumps({"results": summary}))
    assert [row["task_id"] for row in rows_of(read_file(file, "outcomes", Settings()))] == ["fresh"]
