"""What an engine finds."""

from dataclasses import dataclass
from typing import Literal

from ._core import Position

# Each is written as a union, since stubtest refuses an alias of one Literal with many values.
Proof = Literal["win", "loss"] | Literal["draw"]
Value = Proof | Literal["unknown"]
Judgement = Literal["best", "good"] | Literal["inaccuracy", "mistake", "blunder"]


@dataclass(frozen=True)
class Line:
    """A move, with its value to the side that plays it."""

    pv: tuple[str, ...]
    """The expected play, beginning with the move."""
    centipawns: int | None
    """The estimate, for which 0 is level, unless there is a proof."""
    proof: Proof | None
    """The result of best play, if that is proven."""
    moves_to_end: int | None
    """In a proven win or loss, the most moves that this side still makes."""
    wdl: tuple[float, float, float]
    """The chances of a win, a draw and a loss, which add up to 1."""

    @property
    def move(self) -> str:
        """The move itself."""
        return self.pv[0]

    @property
    def chance(self) -> float:
        """The share of the points to expect, with a draw as half."""
        return self.wdl[0] + self.wdl[1] / 2


@dataclass(frozen=True)
class Report:
    """The result of a search."""

    lines: tuple[Line, ...]
    """The move to play first. There are none if the game is over."""
    depth: int
    nodes: int
    time: float
    """In seconds."""

    @property
    def best_move(self) -> str | None:
        """The move to play, or None if the game is over."""
        return self.lines[0].move if self.lines else None


@dataclass(frozen=True)
class Hint:
    """The best move, and why."""

    move: str
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Solution:
    """What the solver has proven, for the side to move."""

    value: Value
    """It is "unknown" if a limit came first."""
    line: tuple[str, ...]
    """Play in which every move keeps the value."""
    moves: dict[str, Value]
    """Each move's value to its player, if `all_moves` asked for them."""
    nodes: int
    time: float
    """In seconds."""


@dataclass(frozen=True)
class ReviewedMove:
    """One move of a game, beside the best that there was."""

    position: Position
    """The position before the move."""
    played: Line
    best: Line
    loss: float
    """The winning chance that it gave up, in percentage points."""
    judgement: Judgement
    """An error needs a loss of 5, and a gap beyond the search's own noise."""
    stake: float = 0.0
    """What a random move would have given up."""
    reasons: tuple[str, ...] = ()
    """Why it is an error, in a sentence or two. Other moves have none."""


@dataclass(frozen=True)
class Review:
    """A game, with a judgement of each move."""

    moves: tuple[ReviewedMove, ...]
    accuracy: dict[str, float | None]
    """For "x" and for "o": 100 for the best moves, 0 for random ones, None with no stake."""
    deciding_move: int | None
    """The place in `moves` of the one that decided the game."""
