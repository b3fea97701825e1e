import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from lookplangraph.models.local import batching


def submit_together(batcher, lists):
    seated = threading.Barrier(len(lists))

    def submit(items):
        with batcher.seat():
            seated.wait()
            return batcher.submit(items)

    with ThreadPoolExecutor(len(lists)) as pool:
        return [pool.submit(submit, items) for items in lists]


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(batching, "PATIENCE", 30)


def test_seated_threads_share_one_call():
    batcher = batching.Batcher(lambda items: [(item, len(items)) for item in items], seats=3)
    results = [future.result() for future in submit_together(batcher, ["a", "bc", "d"])]
    assert results == [[("a", 4)], [("b", 4), ("c", 4)], [("d", 4)]]


def test_a_failure_reaches_every_thread_and_does_not_last():
    batcher = batching.Batcher(lambda items: [1 / item for item in items], seats=2)
    for future in submit_together(batcher, [[0], [1]]):
        assert isinstance(future.exception(), ZeroDivisionError)
    assert batcher.submit([2]) == [0.5]
