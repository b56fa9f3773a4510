from typing import NotRequired, TypedDict

import pytest

from models.core.rows import typed


class Line(TypedDict):
    team: str
    cost: float
    note: NotRequired[str]


def test_a_query_may_leave_out_an_optional_column():
    assert typed(Line, [{"team": "ml", "cost": 1}], "reports/lines") == [{"team": "ml", "cost": 1}]


def test_a_misspelt_column_names_the_query_and_both_spellings():
    with pytest.raises(TypeError, match=r"models/reports/lines.sql .* query: \['cost'\].* type: \['cots'\]"):
        typed(Line, [{"team": "ml", "cots": 1}], "reports/lines")
