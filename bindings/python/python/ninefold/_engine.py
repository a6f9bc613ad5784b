"""The engine, with keywords for its limits and names for its results."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, SupportsIndex

from . import _core
from ._core import Batch, Position
from ._results import Hint, Line, Report, Review, ReviewedMove, Solution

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
    time: float | None, nodes: int | None, depth: int | None, usual: _core._Effort
) -> _core._Effort:
    if time is None and nodes is None and depth is None:
        return usual
    return (
        None if time == float("inf") else time,
        None if nodes is None else whole("nodes", nodes),
        None if depth is None else whole("depth", depth, bits=32),
    )


def _line(parts: _core._LineParts) -> Line:
    pv, centipawns, proof, moves, (win, draw, loss) = parts
    return Line(tuple(pv), centipawns, proof, moves, (win / 1000, draw / 1000, loss / 1000))


def _report(parts: _core._ReportParts) -> Report:
    lines, depth, nodes, time = parts
    return Report(tuple(map(_line, lines)), depth, nodes, time)


def _each(positions: Batch | Position | Iterable[Position]) -> Iterable[Position]:
    if isinstance(positions, Position):
        return [positions]
    return positions.positions if isinstance(positions, Batch) else positions


class Engine:
    """Searches, solves and reviews. It releases the GIL while it does, and Ctrl-C stops it.

    `hash` is its table's size in MB, `search` is "alphabeta" or "mcts", and `network` is a file
    that `ninefold train` wrote. `level` is from 1, a beginner, to 10, full strength; `seed` fixes
    the choices of the lower ones. It does one thing at a time, so give each thread its own.
    In a forked process it starts afresh, with the same settings.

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
        """Finds the best `lines` moves, among any `moves` given. With no limit it takes 1 s.

        It uses what earlier searches found, so its answer depends on them until `new_game`.
        """
        effort = _effort(time, nodes, depth, usual=(1.0, None, None))
        level = whole("level", self._level if level is None else level)
        among = moves.split() if isinstance(moves, str) else list(moves)
        lines = whole("lines", lines)
        return _report(self._core.search(position, effort, lines, level, among))

    def hint(
        self,
        position: Position,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
    ) -> Hint | None:
        """The best move at full strength with its reasons, or None if the game is over.

        With no limit it has 200,000 nodes.
        """
        found = self._core.hint(position, _effort(time, nodes, depth, usual=(None, 200_000, None)))
        return None if found is None else Hint(found[0], tuple(found[1]))

    def search_many(
        self,
        positions: Batch | Position | Iterable[Position],
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        lines: int = 1,
        level: int | None = None,
    ) -> list[Report]:
        """Searches each position from a clean table, one to a thread, and keeps their order.

        The limits are for each search, and with none it has 10,000 nodes. Unless they are of time,
        an answer depends neither on the other positions nor on the number of threads. Each thread
        has a table of its own, of at most `hash`.
        """
        effort = _effort(time, nodes, depth, usual=(None, 10_000, None))
        level = whole("level", self._level if level is None else level)
        found = self._core.search_many(_each(positions), effort, whole("lines", lines), level)
        return list(map(_report, found))

    def solve(
        self,
        position: Position,
        *,
        time: float | None = None,
        nodes: int | None = None,
        all_moves: bool = False,
    ) -> Solution:
        """Proves the value of a position, and of `all_moves`. With no limit it has 10 s."""
        effort = _effort(time, nodes, None, usual=(10.0, None, None))
        value, line, moves, nodes, time = self._core.solve(position, effort, all_moves)
        return Solution(value, tuple(line), dict(moves), nodes, time)

    def review(
        self,
        game: str | Iterable[str] | _core.Record,
        *,
        rules: str | None = None,
        notation: str = "names",
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
    ) -> Review:
        """Judges each move of a game: a `Record`, a list of moves, or any text of `Position`.

        The limits are for each search, and a move takes two to six. With none, each has 200,000
        nodes.
        """
        effort = _effort(time, nodes, depth, usual=(None, 200_000, None))
        moves, (x, o), deciding = self._core.review(game, rules, notation, effort)
        reviewed = (
            ReviewedMove(position, _line(played), _line(best), loss, judgement, stake, tuple(why))
            for position, played, best, loss, judgement, stake, why in moves
        )
        return Review(tuple(reviewed), {"x": x, "o": o}, deciding)

    def evaluate(self, positions: Batch | Position | Iterable[Position]) -> NDArray[np.int32]:
        """The network's score of each position for its mover, in centipawns, with no search.

        A finished game scores 30000, 0 or -30000, and an unfinished classic one 0.
        """
        return self._core.evaluate(_each(positions))
