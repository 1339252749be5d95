"""Make the next items of a stream while the last is being used."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import repeat, takewhile
from typing import Any, TypeVar, cast

Item = TypeVar("Item")


def made_ahead(make: Callable[[Any], Item], orders: Iterable[Any], threads: int) -> Iterator[Item]:
    """In order, with as many items under way as there are threads."""
    coming = deque[Future[Item]]()
    with ThreadPoolExecutor(threads) as pool:
        for order in orders:
            coming.append(pool.submit(make, order))
            if len(coming) > threads:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()


def prefetched(items: Iterator[Item]) -> Iterator[Item]:
    """The stream runs in another thread. Only one side may use NetCDF, which has no locks."""
    made = made_ahead(lambda end: next(items, end), repeat(None), 1)
    return cast(Iterator[Item], takewhile(lambda item: item is not None, made))
