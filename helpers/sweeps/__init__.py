"""Long runs: spread over the cores or a Dask cluster, with a progress bar and a disk cache."""

from helpers.sweeps.sweep import Sweep

__all__ = ["Sweep"]
