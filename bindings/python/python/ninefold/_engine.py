"""The engine, with keywords for its limits and names for its results."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, SupportsIndex

from . import _core
from ._core import Batch, Position
from ._results import Line, Report, Review, ReviewedMove, Solution

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def whole(name: str, number: int, bits: int = 63) -> int:
    """`number`, if the library can take it as a count."""
    try:
        number = operator.index(number)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {number!r}") from None
    if not 0 <= number < 1 << bits:
        raise ValueError(f"{name} is out of range: {number}")
    return number


def _effort(
    time: float | None, nodes: int | None, depth: int | None, usual_time: float
) -> _core._Effort:
    if time is None and nodes is None and depth is None:
        time = usual_time
    return (
        None if time == float("inf") else time,
        None if nodes is None else whole("nodes", nodes),
        None if depth is None else whole("depth", depth, bits=32),
    )


def _line(parts: _core._LineParts) -> Line:
    pv, centipawns, proof, moves, (win, draw, loss) = parts
    return Line(tuple(pv), centipawns, proof, moves, (win / 1000, draw / 1000, loss / 1000))


class Engine:
    """Searches, solves and reviews. It releases the GIL while it does, and Ctrl-C stops it.

    `hash` is its table's size in MB, `search` is "alphabeta" or "mcts", and `network` is a file
    that `ninefold train` wrote. `level` is from 1, a beginner, to 10, full strength; `seed` fixes
    the choices of the lower ones. It does one thing at a time, so give each thread its own.

    In each method the first limit that is reached ends the work. `time` is in seconds, and
    `math.inf` is no limit at all.
    """

    def __init__(
        self,
        threads: int = 1,
        *,
        hash: int = 64,
        level: int = 10,
        search: str = "alphabeta",
        network: str | os.PathLike[str] | None = None,
        seed: int | None = None,
    ) -> None:
        if network is not None:
            os.stat(network)  # so that a missing file is a FileNotFoundError
        if seed is not None:
            seed = whole("seed", seed, bits=64)
        self._core = _core.Engine(
            whole("threads", threads), whole("hash", hash), search, network, seed
        )
        self._level = level
        self.search(Position(), nodes=1)  # finds a bad level, and pays for the set-up
        self.new_game()

    def new_game(self) -> None:
        """Forgets what earlier searches found."""
        self._core.new_game()

    def search(
        self,
        position: Position,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        lines: int = 1,
        level: int | None = None,
        moves: Iterable[str | SupportsIndex] = (),
    ) -> Report:
        """Finds the best `lines` moves, among any `moves` given. With no limit it takes 1 s."""
        effort = _effort(time, nodes, depth, usual_time=1.0)
        level = whole("level", self._level if level is None else level)
        among = moves.split() if isinstance(moves, str) else list(moves)
        lines = whole("lines", lines)
        found, depth, nodes, time = self._core.search(position, effort, lines, level, among)
        return Report(tuple(map(_line, found)), depth, nodes, time)

    def solve(
        self,
        position: Position,
        *,
        time: float | None = None,
        nodes: int | None = None,
        all_moves: bool = False,
    ) -> Solution:
        """Proves the value of a position, and of `all_moves`. With no limit it has 10 s."""
        effort = _effort(time, nodes, None, usual_time=10.0)
        value, line, moves, nodes, time = self._core.solve(position, effort, all_moves)
        return Solution(value, tuple(line), dict(moves), nodes, time)

    def review(
        self,
        game: str | Iterable[str],
        *,
        rules: str | None = None,
        notation: str = "names",
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
    ) -> Review:
        """Judges each move of a game: a list of moves, or any text that `Position` reads.

        The limits are for each search, and a move takes one or two. With none, each takes 0.1 s.
        """
        effort = _effort(time, nodes, depth, usual_time=0.1)
        moves, (x, o), deciding = self._core.review(game, rules, notation, effort)
        reviewed = (
            ReviewedMove(position, _line(played), _line(best), loss, judgement)
            for position, played, best, loss, judgement in moves
        )
        return Review(tuple(reviewed), {"x": x, "o": o}, deciding)

    def evaluate(self, positions: Batch | Position | Iterable[Position]) -> NDArray[np.int32]:
        """The network's score of each position for its mover, in centipawns, with no search.

        A finished game scores 30000, 0 or -30000, and an unfinished classic one 0.
        """
        if isinstance(positions, Position):
            positions = [positions]
        return self._core.evaluate(
            positions.positions if isinstance(positions, Batch) else positions
        )
