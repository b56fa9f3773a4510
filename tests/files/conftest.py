import pytest

from ingest.files.reading import rows_of
from ingest.intake import ReadOptions, read_file
from models.core.settings import Settings


@pytest.fixture
def read(tmp_path):
    """The rows that a file with this content would store."""

    def rows(content, kind="outcomes", *, name="file.csv", settings=None, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return rows_of(read_file(path, kind, settings or Settings(), ReadOptions(**options)))

    return rows
