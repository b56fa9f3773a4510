"""JUnit XML, as pytest, Jest, Maven and most other test runners write it. Each test that ran is a task."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree

from ingest.sources import InputFile, ReadOptions
from ingest.sources.grading import content_id, run_time
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("outcomes",)
TITLE = "a JUnit XML report"


def recognises(file: InputFile) -> bool:
    return file.head.lstrip().startswith("<") and bool(re.search(r"<testsuites?[\s>/]", file.head))


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    try:
        root = ElementTree.fromstring(file.content().decode().lstrip())
    except ElementTree.ParseError as error:
        raise Refused(f"{file.name} is not valid XML ({error}). If it is truncated, run the tests again.") from None
    report, seen, skipped = content_id(file), Counter[str](), 0
    for case, suite, started in _cases(root, None):
        if (verdict := _verdict(case)) is None:
            skipped += 1
            continue
        group = case.get("classname") or suite.get("name")
        task = f"{started or report}/{group}/{case.get('name')}"
        seen[task] += 1
        seconds = case.get("time")
        yield {
            "task_id": task if seen[task] == 1 else f"{task}#{seen[task]}",
            "finished_at": run_time(file, options, case.get("timestamp") or started),
            "verdict": verdict,
            "latency_ms": seconds and _milliseconds(seconds),
            "task_type": group,
        }
    if skipped:
        file.warn(f"skipped tests did no work, and are left out: {skipped:,}.")


def _cases(
    suite: ElementTree.Element, started: str | None
) -> Iterator[tuple[ElementTree.Element, ElementTree.Element, str | None]]:
    started = suite.get("timestamp") or started
    for child in suite:
        if child.tag == "testcase":
            yield child, suite, started
        elif child.tag in ("testsuite", "testsuites"):
            yield from _cases(child, started)


def _verdict(case: ElementTree.Element) -> str | None:
    if case.find("failure") is not None or case.find("skipped[@type='pytest.xfail']") is not None:
        return "fail"
    if case.find("error") is not None:
        return "error"
    return None if case.find("skipped") is not None or case.get("status") in ("notrun", "disabled") else "pass"


def _milliseconds(seconds: str) -> float:
    """Maven groups thousands with commas; some runners write their locale's decimal comma."""
    return round(1000 * float(seconds.replace(",", "" if "." in seconds else ".")), 6)
