"""The manual is true: its references are current, its links lead somewhere, and its examples run."""

import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest

from docs import references
from models.core.home import Home
from models.core.settings import Settings
from tests.real_parts.programs import TOOLS
from tests.support.browser import served
from tests.support.cli import Goodspend
from tests.support.demo import copy_of_demo
from tests.support.opencost_server import OpenCostServer

ROOT = Path(__file__).parents[2]
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [*(ROOT / name for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "sample_data/README.md")), *DOCS]
TRACED = "--home traced"


def blocks(page, language):
    return re.findall(rf"^```{language}(?: \S+)?\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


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


def shows(output, shown):
    """Whether a line of the output has the words of `shown`, in order. `…` marks a cut, also within a word."""
    words = [re.escape(word.rstrip("…")) + r"\S*" * word.endswith("…") for word in shown.split() if word != "…"]
    return re.search(r"(?<!\S)" + r"(?!\S).*(?<!\S)".join(words) + r"(?!\S)", output) if words else True


def run_session(goodspend, text):
    for session in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.M)[1:]:
        line, *shown = session.splitlines()
        program, *arguments = shlex.split(line, comments=True)
        assert program == "goodspend", line
        _, out, err = goodspend(*arguments)
        assert [one for one in shown if not shows(out + err, one)] == [], f"{line} prints:\n{out}{err}"


@pages_with("console")
def test_example_commands_print_what_is_shown(page, tmp_path, tmp_path_factory, monkeypatch):
    """They run on the demo. A block whose fence names a file is added to that file first."""
    home = copy_of_demo(tmp_path_factory, tmp_path / "home")
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for name, content in re.findall(r"^```\w+ (\S+)\n(.*?)^```", text, re.M | re.S):
        with (home.settings_file if name == "goodspend.toml" else tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(content)
    with OpenCostServer() as opencost:
        monkeypatch.setenv("SALES_SLACK_URL", opencost.url.replace("http", "json"))  # a dry run sends nothing
        for block in blocks(page, "console"):
            if TRACED not in block:
                run_session(Goodspend(home), re.sub(r"http://\S+", opencost.url, block))


@pytest.mark.outside
def test_the_traced_agent_gets_the_figure_that_is_shown(tmp_path, monkeypatch):
    python, page = TOOLS / "agents/bin/python", ROOT / "docs/traces.md"
    if not python.exists():
        pytest.skip("the instrumentation is not installed: run .ci/install-real-parts")
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir(tmp_path)
    goodspend = Goodspend(home := Home(tmp_path / "traced"))
    set_up, exports = blocks(page, "sh")[:2]
    *_, token = [goodspend(*shlex.split(line)[1:]).out.strip() for line in set_up.splitlines()[:-1]]
    with served(home) as url:
        exports = exports.replace("http://localhost:8501", url).replace("TOKEN", token)
        environment = dict(re.findall(r"^export (\w+)=(.*)", exports, re.M))
        subprocess.run([python, "-c", blocks(page, "python")[0]], env=environment, check=True)
    goodspend("pushes", "publish")
    [block] = [block for block in blocks(page, "console") if TRACED in block]
    run_session(goodspend, block)


def test_analysts_can_read_the_published_files_as_shown(tmp_path, tmp_path_factory):
    home = copy_of_demo(tmp_path_factory, tmp_path / "home")
    names = {"home": home.path}
    exec(blocks(ROOT / "docs" / "tables.md", "python")[0], names)
    [total] = Goodspend(home).json("query", "select sum(cost) as cost from ledger")
    assert float(names["ledger_daily"].sum("cost").fetchall()[0][0]) == total["cost"]
