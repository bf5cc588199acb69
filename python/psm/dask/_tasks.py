"""Handing work to Dask."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from .._extras import require
from .._messages import wrong_type

if TYPE_CHECKING:
    from distributed import Client

Plan = TypeVar("Plan")
Item = TypeVar("Item")
Result = TypeVar("Result")


def check_client(client: object, user: str, *modules: str) -> None:
    """Also that Dask is installed, and any other modules that `user` needs."""
    require("dask", user, "dask", *modules)
    if client is not None and not hasattr(client, "get_executor"):
        raise wrong_type("`client`", "a distributed.Client", client)


def for_each(
    work: Callable[[Plan, Item], Result], plan: Plan, items: Iterable[Item], client: Client | None
) -> tuple[Result, ...]:
    """A task for each item. The plan is sent to each worker once."""
    from dask.base import compute
    from dask.delayed import delayed

    shared_plan = delayed(plan, traverse=False)
    tasks = [delayed(work)(shared_plan, item) for item in items]
    results: tuple[Result, ...] = compute(*tasks, scheduler=client)  # type: ignore[no-untyped-call]
    return results
