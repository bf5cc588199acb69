from pathlib import Path

import distributed
import pytest


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch) -> Path:
    """Each test works in an empty folder, with a space and an accent in its name."""
    folder = tmp_path / "Büro 1"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="module")
def client():
    """Of a cluster of separate processes."""
    how = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    # The scheduler has a status page even without a dashboard, by default on a fixed port.
    cluster = distributed.LocalCluster(**how, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"})
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client
