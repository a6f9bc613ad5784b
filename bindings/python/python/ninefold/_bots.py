"""A function from a position to a move, as a bot."""

import contextlib
import operator
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsIndex

from . import _core
from ._core import Position
from ._engine import Engine, whole

Player = Callable[[Position], str | SupportsIndex]

_LEVELS = range(1, 11)
_OPENING_PLIES = 2
_NODES = 60_000
"""What level 10 searches, as in the manual's table of levels."""


def _after(player: Player, position: Position) -> Position:
    move = player(position)
    try:
        return position.play(move)
    except ValueError as error:
        raise ValueError(f"the player chose {move!r} in {position!r}: {error}") from None


def serve(player: Player, name: str = "Python bot") -> None:
    """Speaks UGI on stdin and stdout, with the moves that `player` chooses, until told to quit.

    `player` is given a position and returns a move or its index. It is not told the time, and
    what it prints goes to stderr.
    """
    bot = _core.Bot(name)
    for line in sys.stdin.buffer:
        step = bot.hear(line)
        if step is None:
            return
        if isinstance(step, Position):
            with contextlib.redirect_stdout(sys.stderr):
                step = [f"bestmove {_after(player, step).last_move}"]
        for reply in step:
            print(reply, flush=True)


@dataclass(frozen=True)
class Rating:
    """How a player did against the engine's levels."""

    level: float
    """Where its score would be a half: 3.5 is between levels 3 and 4, and 0 is a random mover."""
    results: dict[int, tuple[int, int, int]]
    """Its wins, draws and losses against each level that it met, and a random mover as 0."""

    def __str__(self) -> str:
        rows = [
            f"{level:5} {wins:5} {draws:5} {losses:6}"
            for level, (wins, draws, losses) in self.results.items()
        ]
        return "\n".join(
            ["level  wins draws losses", *rows, f"It plays at about level {self.level:.1f}."]
        )


def rate(
    player: Player, *, games: int = 100, rules: str = "standard", seed: int | None = None
) -> Rating:
    """Plays `games` against a random mover and then each level, until `player` scores under a half.

    It takes each side in turn, and two random moves open each game.
    """
    games = whole("games", games)
    if games < 1:
        raise ValueError("games must be at least 1")
    rng = random.Random(None if seed is None else operator.index(seed))
    results = {}
    earlier = 0.5
    for level in (0, *_LEVELS):
        wins, draws, _ = results[level] = _meet(player, level, games, Position(rules=rules), rng)
        score = (wins + draws / 2) / games
        if score < 0.5:
            return Rating(max(0.0, level - (0.5 - score) / (earlier - score)), results)
        earlier = score
    return Rating(float(_LEVELS[-1]), results)


def _meet(
    player: Player, level: int, games: int, start: Position, rng: random.Random
) -> tuple[int, int, int]:
    """The wins, draws and losses of `player` against one level."""
    engine = Engine(hash=2, level=max(level, 1), seed=rng.getrandbits(64))

    def at_random(position: Position) -> str:
        return rng.choice(position.legal_moves())

    def opponent(position: Position) -> str:
        return engine.search(position, nodes=_NODES).lines[0].move if level else at_random(position)

    wins = draws = 0
    for game in range(games):
        side = "xo"[game % 2]
        position = start
        for _ in range(_OPENING_PLIES):
            position = position.play(at_random(position))
        engine.new_game()
        while position.result is None:
            mover = player if position.side_to_move == side else opponent
            position = _after(mover, position)
        wins += position.result == side
        draws += position.result == "draw"
    return wins, draws, games - wins - draws
