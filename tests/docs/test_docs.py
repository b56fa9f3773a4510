"""The manual is true: its references are current, its links lead somewhere, and its examples run."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from docs import references
from models.core.settings import Settings
from tests.support.cli import Goodspend
from tests.support.demo import copy_of_demo

ROOT = Path(__file__).parents[2]
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [*(ROOT / name for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "sample_data/README.md")), *DOCS]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.stem)


@pytest.mark.parametrize("name", references.PAGES)
def test_the_references_match_the_code(name):
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == references.PAGES[name](), "Run `make docs`."


def test_every_link_leads_to_a_file_and_the_readme_lists_every_page():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / (file or page.name)
            assert target.exists(), f"{page.name} links to {file}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {file}#{anchor}"
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in readme] == []


@pages_with("toml")
def test_example_settings_are_valid(page):
    for block in blocks(page, "toml"):
        assert Settings.model_validate(tomllib.loads(block)).model_fields_set


@pages_with("console")
def test_example_commands_succeed_on_the_demo(page, tmp_path, tmp_path_factory, monkeypatch):
    goodspend = Goodspend(copy_of_demo(tmp_path_factory, tmp_path / "home"))
    for folder in ("sample_data", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^\$ (.*)", "".join(blocks(page, "console")).replace("\\\n", ""), re.M)
    assert lines
    for line in lines:
        program, *arguments = shlex.split(line, comments=True)
        assert program == "goodspend", line
        goodspend(*arguments)


def test_analysts_can_read_the_published_files_as_shown(tmp_path, tmp_path_factory):
    home = copy_of_demo(tmp_path_factory, tmp_path / "home")
    names = {"home": home.path}
    exec(blocks(ROOT / "docs" / "tables.md", "python")[0], names)
    [total] = Goodspend(home).json("query", "select sum(cost) as cost from ledger")
    assert float(names["ledger_daily"].sum("cost").fetchall()[0][0]) == total["cost"]
