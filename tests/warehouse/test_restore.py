"""A restore never discards later work unasked."""

import pytest

from tests.support.build import at, configure, costs, load, pod

ROLES = "[access]\nadmins = [{}]\n[access.proxy]\n"


@pytest.fixture
def backup(home, goodspend, tmp_path):
    configure(home, ROLES.format('"ana@example.com", "bo@example.com"'))
    load(home, allocations=[pod(cost=1)])
    goodspend("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_it_lists_what_would_go_and_never_reuses_an_id(home, goodspend, backup):
    load(home, allocations=[pod(cost=2, window=at(days=1))])
    goodspend("undo", 1)
    goodspend("close", "2026-11", "--force")
    configure(home, ROLES.format('"ana@example.com"'))

    refusal = goodspend("restore", backup, code=1).err
    for loss in ("later loads 2 (", "undoing of loads 1 (", "GS-2026-11-1", "removal of bo@example.com as admin"):
        assert loss in refusal
    assert "--force" in refusal and costs(home, "cluster") == {"prod": 2}

    goodspend("restore", backup, "--force")
    goodspend("restore", backup)
    assert costs(home, "cluster") == {"prod": 1}
    assert load(home, allocations=[pod(cost=3)])[0].id == 3
    assert "GS-2026-11-2" in goodspend("close", "2026-11", "--force").out


def test_a_damaged_warehouse_is_judged_by_its_published_tables(home, goodspend, backup):
    load(home, allocations=[pod(cost=2)])
    home.warehouse_file.write_bytes(b"damaged")
    assert "later loads 2 (" in goodspend("restore", backup, code=1).err
    goodspend("restore", backup, "--force")
    assert load(home, allocations=[pod(cost=3)])[0].id == 3


def test_read_only_settings_stay_and_the_data_is_restored(home, goodspend, backup):
    configure(home, today := ROLES.format('"ana@example.com"'))
    home.settings_file.chmod(0o444)
    home.warehouse_file.unlink()
    assert "read-only" in goodspend("restore", backup).err
    assert (home.settings_file.read_text(), costs(home, "cluster")) == (today, {"prod": 1})
