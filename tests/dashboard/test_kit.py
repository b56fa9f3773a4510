from datetime import date
from itertools import combinations

import numpy as np
import pytest

from app.dashboard import kit
from app.dashboard.kit import charts, colors, formats
from models.core.errors import Flag
from models.core.states import FAMILIES, STATES
from models.operations.current import open_snapshot
from models.reports.overview import totals

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (kit.money, 12345.678, "$12,346"),
        (kit.money, 999.999, "$1,000.00"),
        (kit.money, -30, "-$30.00"),
        (kit.money, 0, "$0.00"),
        (kit.money, 0.0042, "$0.0042"),
        (kit.money, None, "–"),
        (kit.money, float("nan"), "–"),
        (kit.unit_cost, 2 / 990, "$0.00202"),
        (kit.unit_cost, 3.6, "$3.60"),
        (kit.percent, 0.2838, "28%"),
        (kit.percent, 0.9796, "98.0%"),
        (kit.percent, 0.99999, ">99.9%"),
        (kit.percent, 0.00001, "<0.1%"),
        (kit.percent, 1, "100%"),
        (kit.number, 1 / 15, "0.0667"),
    ],
)
def test_numbers_read_well(write, value, text):
    assert write(value) == text


@pytest.mark.parametrize(
    ("kind", "values", "texts"),
    [
        ("money", [1234.5, -260, None], ["$1,234.50", "-$260.00", "–"]),
        ("money", [0.0106, 0.0042], ["$0.0106", "$0.0042"]),
        ("unit_cost", [2.98158, 0.00152], ["$2.98", "$0.00152"]),
        ("number", [2.0, 1.0], ["2", "1"]),
        ("percent", [0.9999, 0.5], [">99.9%", "50.0%"]),
    ],
)
def test_a_column_lines_up(kind, values, texts):
    assert list(map(formats.for_column(kind, values), values)) == texts


def test_a_percentage_change_needs_a_positive_baseline():
    assert formats.change(36, 24) == "+50.0%"
    assert formats.change(0.25, 0.3, "percent") == "-5.0 pts"
    assert formats.change(1, 1.0000001) == "+0.0%"
    assert formats.change(5, 0) is formats.change(None, 5) is formats.change(5, None) is None


def test_text_stays_text():
    assert kit.escape("![](x)\n\n$a$") == r"\!\[\]\(x\) \$a\$"
    assert kit.prose("Run `ls *_1` for *a*") == r"Run `ls *_1` for \*a\*"
    assert kit.prose("`a\n\n![](x)`").endswith(r"\!\[\]\(x\)\`")
    assert kit.chart_text("prod/support/ticket-triage", 23) == "prod/support/<br>ticket-triage"
    assert kit.chart_text("<b>%{x}") == "&lt;b&gt;%&#123;x}"


def test_every_state_and_family_has_its_own_colour():
    assert list(colors.STATE_COLORS) == list(STATES)
    assert list(colors.FAMILY_COLORS) == list(FAMILIES)
    assert len(set(colors.STATE_COLORS.values())) == len(STATES)


def lab(color, vision):
    rgb = np.array(list(bytes.fromhex(color[1:]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    seen = np.clip(np.dot(VISIONS[vision], linear), 0, 1)
    x, y, z = np.cbrt(np.dot([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]], seen))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("palette", [list(colors.FAMILY_COLORS.values()), colors.SERIES_COLORS[:5]])
def test_the_colour_blind_can_tell_the_colours_apart(palette, vision):
    for one, other in combinations(palette, 2):
        assert np.linalg.norm(lab(one, vision) - lab(other, vision)) > 15, (one, other)


def test_a_ranking_keeps_the_largest_and_says_so():
    rows = [{"team": f"t{n}", "state": state, "cost": n} for n in range(1, 6) for state in ("idle", "serving")]
    figure = charts.ranked_bars(rows, "team", by="state", top=2)
    assert figure.layout.yaxis.ticktext == ("t5", "t4")
    assert [note.text for note in figure.layout.annotations] == ["$10.00", "$8.00"]
    assert [bar.name for bar in figure.data] == ["Serving", "Unreserved idle"]
    assert figure.layout.xaxis.title.text == "The 2 largest of 5"


def test_a_line_breaks_where_a_day_is_unknown():
    rows = [{"day": date(2026, 11, day), "cost": 1} for day in (1, 3)]
    assert charts.daily_lines(rows).data[0].y == (1, None, 1)


def test_the_cache_keeps_homes_and_viewers_apart(hour, bill_only):
    whole = open_snapshot(hour)
    snapshots = (whole, whole.for_teams(frozenset({"ml"})), open_snapshot(bill_only))
    # The dark pod's owner also pays a quarter of the idle.
    assert [kit.cached(totals, one)["spend"] for one in snapshots] == pytest.approx([5.8, 1.45, 62])
    with pytest.raises(TypeError):
        kit.cached(lambda snapshot: None, whole)


def test_only_our_own_messages_are_reworded(monkeypatch):
    drawn = []
    monkeypatch.setattr("streamlit.markdown", drawn.append)
    columns = [kit.Column("said", "Said"), kit.Column("fix", "Fix", "message")]
    kit.short_table([{"said": "We had to pass --force", "fix": Flag("force", "Or close it <how>.")}], columns)
    assert drawn[0].replace("\\", "").endswith("| We had to pass --force | Or close it by ticking the box. |")
