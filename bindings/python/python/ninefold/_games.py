"""Stored games as arrays."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _core
from ._core import Position
from ._engine import whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Games:
    """A row for each move of some games. Scores and results are for the player who moved."""

    positions: list[Position]
    """The position before the move. Each has its rules, which one training file may mix."""
    observations: NDArray[np.int8]
    """The same positions, as in `Batch.observations`."""
    moves: NDArray[np.int64]
    """The index of the square that was played."""
    scores: NDArray[np.float32]
    """Its player's score in centipawns: beyond 4000 for a proof, and NaN if there is none."""
    results: NDArray[np.float32]
    """How the game ended: 1, 0 or -1, and NaN if it did not."""
    games: NDArray[np.int64]
    """The game's place in the file, from 0."""

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        return f"<Games of {len(self)} positions>"


def read_games(
    path: str | os.PathLike[str],
    *,
    start: int = 0,
    count: int | None = None,
    rules: str | None = None,
    notation: str = "names",
) -> Games:
    """Reads a file of `selfplay` or of `match`, or PGN: `count` games, after the first `start`.

    One call reads up to 10 million positions, at about 600 bytes each. `rules` and `notation` are
    for a text file, as in `Position`.
    """
    count = None if count is None else whole("count", count)
    return Games(*_core.read_games(path, whole("start", start), count, rules, notation))
