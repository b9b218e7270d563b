"""Random draws that depend on the seed and on what they are for, and on nothing else."""

import hashlib
import json

import numpy as np
from numpy.typing import NDArray


class Draws:
    """A stream of uniform numbers named by a seed and labels, such as a group and a key."""

    def __init__(self, seed: int, *labels: str) -> None:
        name = hashlib.sha256(json.dumps([seed, *labels]).encode()).digest()
        # Only the raw bits are promised to stay the same between NumPy versions.
        self._bits = np.random.PCG64(int.from_bytes(name, "little"))

    def uniform(self, count: int, low: float = 0.0, high: float = 1.0) -> NDArray[np.float64]:
        """The next `count` numbers. The n-th is the same however many are asked for."""
        unit = (self._bits.random_raw(count) >> np.uint64(11)).astype(np.float64) / (1 << 53)
        return low + (high - low) * unit
