"""What the engine has worked out before."""

from __future__ import annotations

import os
from dataclasses import dataclass

from . import _core
from ._core import Position
from ._engine import whole
from ._results import Proof


@dataclass(frozen=True)
class BookMove:
    """A move in a book, with its value to the side that plays it."""

    pv: tuple[str, ...]
    """The book's line, beginning with the move."""
    centipawns: int | None
    """The estimate, for which 0 is level, unless there is a proof."""
    proof: Proof | None
    """The result of best play, if that is proven."""
    positions: int
    """The searched positions under the move, which its value rests on."""

    @property
    def move(self) -> str:
        """The move itself."""
        return self.pv[0]


class Book:
    """A file that `ninefold book` wrote, or else the built-in book for each position's rules.

    A damaged file, or a position under other rules than the file's, raises a `ValueError`.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._path = None if path is None else os.path.abspath(path)
        self._core = _core.Book(path)

    @property
    def rules(self) -> str | None:
        """The rules of a book from a file."""
        return self._core.rules

    def moves(self, position: Position) -> list[BookMove]:
        """Every legal move, best first, or none if the position is not in the book."""
        found = self._core.moves(position)
        return [BookMove(tuple(pv), score, proof, count) for pv, score, proof, count in found]

    def choose(self, position: Position, seed: int | None = None) -> str | None:
        """A move to play, picked at random among those as good as any, or None to search."""
        return self._core.choose(position, None if seed is None else whole("seed", seed, bits=64))

    def __reduce__(self) -> tuple[type[Book], tuple[str | None]]:
        return Book, (self._path,)

    def __repr__(self) -> str:
        return "Book()" if self._path is None else f"Book({self._path!r})"
