from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch) -> Path:
    """Each test works in an empty folder, with a space and an accent in its name."""
    folder = tmp_path / "Büro 1"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder
