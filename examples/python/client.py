#!/usr/bin/env python3
"""Drive Ninefold from Python. Run as a script, it plays one whole game.

python3 client.py [PATH_TO_NINEFOLD]
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence


class EngineError(Exception):
    """The engine refused a command, or has ended."""


class Engine:
    """A running engine. Use it in a `with` block, which ends the process."""

    def __init__(self, program: str = "ninefold", rules: str = "standard") -> None:
        self._process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self._ask("ugi", until="ugiok")
        self.set_option("Rules", rules)

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate("quit\n")

    def set_option(self, name: str, value: str | int) -> None:
        """Set an option from PROTOCOL.md, such as `Level` or `Threads`."""
        self._ask(f"setoption name {name} value {value}\nisready", until="readyok")

    def set_position(self, moves: Sequence[str] = (), fen: str | None = None) -> None:
        """Play `moves` from `fen`, or from the empty board. An illegal one raises EngineError."""
        start = f"fen {fen}" if fen else "startpos"
        self._ask(f"position {start} moves {' '.join(moves)}\nisready", until="readyok")

    def legal_moves(self) -> list[str]:
        counts = self._ask("go perft 1", until="Nodes searched")
        return [line.split(":")[0] for line in counts[:-1]]

    def best_move(self, milliseconds: int = 100) -> str | None:
        """The engine's choice, or None if the game is over."""
        move = self._ask(f"go movetime {milliseconds}", until="bestmove")[-1].split()[1]
        return None if move == "0000" else move

    def result(self) -> str:
        """`p1win` (X has won), `p2win`, `draw`, or `none` while the game goes on."""
        return self._ask("query result", until="response")[-1].split()[1]

    def _ask(self, command: str, until: str) -> list[str]:
        """Send `command`, and return the reply up to the line that begins with `until`."""
        assert self._process.stdin and self._process.stdout
        # A refused perft has no last line but its error.
        is_perft = command.startswith("go perft")
        print(command, file=self._process.stdin, flush=True)
        lines: list[str] = []
        errors: list[str] = []
        for line in self._process.stdout:
            lines.append(line.strip())
            if line.startswith("info string error: "):
                errors.append(line.strip().removeprefix("info string error: "))
            if line.startswith(until) or (errors and is_perft):
                if errors:
                    raise EngineError(errors[0])
                return lines
        raise EngineError("the engine has ended")


def main() -> None:
    with Engine(*sys.argv[1:2]) as engine:
        moves = ["e5"]
        engine.set_position(moves)
        print("After e5, O may play", *engine.legal_moves())
        while move := engine.best_move(milliseconds=20):
            moves.append(move)
            engine.set_position(moves)
        print("Game:", *moves)
        print("Result:", engine.result())


if __name__ == "__main__":
    main()
