"""R's `set.seed(seed); sample(n, n %/% 2)`, so that an R user gets the very same split."""

from collections.abc import Iterator

import numpy as np


def r_draws(seed: int) -> Iterator[int]:
    """The top 16 bits of each output of R's Mersenne Twister."""
    scrambled = []
    for _ in range(51 + 624):
        seed = (69069 * seed + 1) % 2**32
        scrambled.append(seed)
    twister = np.random.MT19937(0)
    key = np.array(scrambled[51:], np.uint32)
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}
    while True:
        yield from (twister.random_raw(624) >> 16).tolist()


def r_halves(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows that R (3.6 or newer) draws, in its order, and the rest. Both count from 0."""
    draws, pool, drawn = r_draws(seed), list(range(n)), list[int]()
    while len(drawn) < n // 2:
        bits, index = (len(pool) - 1).bit_length(), 0
        for _ in range(bits // 16 + 1):
            index = (index << 16) + next(draws)
        index %= 2**bits
        if index < len(pool):
            drawn.append(pool[index])
            pool[index] = pool[-1]
            pool.pop()
    return np.array(drawn), np.sort(pool)
