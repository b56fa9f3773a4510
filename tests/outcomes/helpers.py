import pytest

from tests.support.build import at


def outcome(task_id, verdict, finished_at=None, service="llm", **other):
    return {
        "service": service,
        "task_id": task_id,
        "verdict": verdict,
        "finished_at": finished_at or at(30),
    } | other


def counted(verdict, count, finished_at=None, service="llm", **other):
    return outcome(None, verdict, finished_at, service, count=count, **other)


def by(rows, column="service"):
    return {row[column]: row for row in rows}


def assert_has(row, **expected):
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-8)
