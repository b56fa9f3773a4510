"""The home, its files and its backups are private to their user."""

import os
import stat

import pytest

from tests.access.company import SAMPLES


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def modes(folder):
    return {(path.is_dir(), mode(path)) for path in (folder, *folder.rglob("*"))}


def test_a_new_home_and_its_backup_are_private(home, goodspend, tmp_path):
    goodspend("init")
    goodspend("load", "allocations", SAMPLES / "allocations.json")
    goodspend("token", "create", "ci", "--admin")
    goodspend("backup", tmp_path / "backup.zip")
    assert modes(home.path) == {(True, 0o700), (False, 0o600)} and mode(tmp_path / "backup.zip") == 0o600


def test_any_command_makes_an_existing_home_private(company, goodspend):
    for path in (company.path, *company.path.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    goodspend("loads")
    assert modes(company.path) == {(True, 0o700), (False, 0o600)}


def test_what_is_not_goodspends_keeps_its_mode(company, goodspend, tmp_path):
    (drop := company.path / "drop").mkdir()
    mounted = company.settings_file.rename(tmp_path / "mounted.toml")
    mounted.chmod(0o444)
    company.settings_file.symlink_to(mounted)
    company.path.chmod(0o1777)
    goodspend("loads")
    assert [mode(path) for path in (drop, mounted, company.path)] == [0o755, 0o444, 0o1777]
