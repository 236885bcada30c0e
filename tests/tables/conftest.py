import pytest

import linreg_lesson as ll


@pytest.fixture
def read_content(tmp_path):
    """Return a function that writes text or bytes to a file and calls read_table on it."""

    def read_content(content, **arguments):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ll.read_table(path, **arguments)

    return read_content
