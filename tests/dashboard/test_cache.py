from concurrent.futures import ThreadPoolExecutor

import pytest

from models.published.cache import Cache


def test_a_value_is_computed_once_and_each_caller_gets_a_copy():
    cache, calls = Cache(), []

    def compute():
        calls.append(1)
        return [{"cost": 1}]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: cache.get_or_compute("key", compute), range(8))
    first[0]["cost"] = 2
    assert others == [[{"cost": 1}]] * 7
    assert len(calls) == 1


def test_a_failure_is_not_cached():
    cache = Cache()
    with pytest.raises(ZeroDivisionError):
        cache.get_or_compute("key", lambda: 1 / 0)
    assert cache.get_or_compute("key", lambda: 1) == 1
