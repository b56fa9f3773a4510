"""A misspelled column would be dropped, and a late task would then count as verified."""

import pytest

from models.operations.api.inbox import queued
from tests.api.calling import PASSED, bearer

OUTCOMES = "/api/v1/loads/outcomes"


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("latncy_ms", "latency_ms"), ("latency", "latency_ms"), ("cuont", "count"), ("task_ids", "task_id")],
)
def test_a_misspelled_column_is_refused_by_name(client, shop, theirs, ours):
    for body in (PASSED | {theirs: 1}, [PASSED | {ours: 1}, PASSED | {theirs: 1}]):
        answer = client.post(OUTCOMES, json=body, headers=bearer(shop, f"token-{len(body)}"))
        assert answer.status_code == 422
        assert f"'{theirs}', which looks like a misspelling of {ours}" in answer.json()["detail"]
    assert queued(shop) == []


def test_other_extra_columns_are_listed_as_ignored(client, shop):
    extra = {"service_id": 7, "scorer": "exact", "trace_id": "a"}
    answer = client.post(OUTCOMES, json=PASSED | extra, headers=bearer(shop, "admin"))
    assert (answer.status_code, answer.json()["ignored_columns"]) == (202, list(extra))
