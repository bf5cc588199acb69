"""Runs on many processes or machines, which Dask schedules. Dask itself is imported when one of these is called."""

from ._city import City, city
from ._sweep import sweep

__all__ = ["City", "city", "sweep"]
