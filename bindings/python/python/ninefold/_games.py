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
    """A row for each move of some games. Scores and results are for the player who moved.

    Attributes:
        positions: The position before the move. Each has its rules, which one file may mix.
        observations: The same positions, as in `Batch.observations`.
        moves: The index in `SQUARES` of the square that was played.
        scores: Its player's score of the position in centipawns: beyond 4000 for a proof, and NaN
            if there is none.
        results: How the game ended: 1, 0 or -1, and NaN if it did not.
        games: The game's place in the file, from 0.
        is_random: Whether chance or a given opening made the move, and not its player. Such a move
            is nothing to imitate, and says nothing of the score beside it.
    """

    positions: list[Position]
    observations: NDArray[np.int8]
    moves: NDArray[np.int64]
    scores: NDArray[np.float32]
    results: NDArray[np.float32]
    games: NDArray[np.int64]
    is_random: NDArray[np.bool_]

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
    """Reads a file of `selfplay`, or any that `read_pgn` does: `count` games, after `start`.

    `help(ninefold.Games)` says what each array means. One call reads up to 10 million positions, at
    about 600 bytes each. `rules` and `notation` are for a text file, as in `Position`.
    """
    count = None if count is None else whole("count", count)
    return Games(*_core.read_games(path, whole("start", start), count, rules, notation))
