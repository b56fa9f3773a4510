"""The demo's home on a fixed day, built once for a whole run of the tests."""

import os
import shutil
from datetime import date

from filelock import FileLock

from models.core.home import Home
from sample_data import demo

TODAY = date(2026, 12, 25)


def built_demo(tmp_path_factory):
    """For tests that only read it."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    home = Home(shared / "demo")
    with FileLock(shared / "demo.lock"):
        demo.prepare(home, TODAY)
    return home


def copy_of_demo(tmp_path_factory, folder):
    return Home(shutil.copytree(built_demo(tmp_path_factory).path, folder))
