"""Ultimate Tic-Tac-Toe: the rules, a strong engine, and a fast environment for learning.

Moves are strings such as "e5". In arrays, a move is its square's index in `SQUARES`.

>>> import ninefold
>>> position = ninefold.Position("e5 d6")
>>> ninefold.Engine().search(position, nodes=10_000).best_move in position.legal_moves()
True
"""

from ._book import Book, BookMove
from ._bots import Rating, rate, serve
from ._core import SQUARES, Batch, Position, Record, read_pgn
from ._core import VERSION as __version__
from ._engine import Engine
from ._games import Games, read_games
from ._results import Hint, Line, Report, Review, ReviewedMove, Solution

__all__ = [
    "SQUARES",
    "Batch",
    "Book",
    "BookMove",
    "Engine",
    "Games",
    "Hint",
    "Line",
    "Position",
    "Rating",
    "Record",
    "Report",
    "Review",
    "ReviewedMove",
    "Solution",
    "__version__",
    "rate",
    "read_games",
    "read_pgn",
    "serve",
]
