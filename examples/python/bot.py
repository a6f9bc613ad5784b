#!/usr/bin/env python3
"""A starter bot for Ultimate Tic-Tac-Toe. Copy it, improve `rate`, and test it from its folder:

    ninefold match --engine cmd=python3 args=bot.py proto=codingame name=mine \\
        --engine builtin=random

It speaks CodinGame's protocol, in which the referee lists the legal moves. A square is a
(row, column) from the top left, each from 0 to 8. Print your own notes to stderr, not stdout.
"""

import random
import sys

Square = tuple[int, int]

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
ME, THEM, EMPTY = "me", "them", ""

# Nine small boards of nine cells, both in reading order.
boards = [[EMPTY] * 9 for _ in range(9)]


def locate(square: Square) -> tuple[int, int]:
    """A square's board and cell. The cell is also the board that it sends the opponent to."""
    row, column = square
    return row // 3 * 3 + column // 3, row % 3 * 3 + column % 3


def has_line(cells: list[str], player: str) -> bool:
    return any(all(cells[cell] == player for cell in line) for line in LINES)


def would_win(cells: list[str], cell: int, player: str) -> bool:
    return cells[cell] == EMPTY and has_line([*cells[:cell], player, *cells[cell + 1 :]], player)


def rate(square: Square) -> float:
    """How good a move looks. This is the part to improve."""
    board, cell = locate(square)
    score = random.random()
    if would_win(boards[board], cell, ME):
        score += 10
    target = boards[cell]
    if has_line(target, ME) or has_line(target, THEM) or EMPTY not in target:
        score -= 8  # The opponent may then play anywhere.
    elif any(would_win(target, reply, THEM) for reply in range(9)):
        score -= 6
    return score


def read_square(line: str) -> Square:
    row, column = line.split()
    return int(row), int(column)


def mark(square: Square, player: str) -> None:
    board, cell = locate(square)
    boards[board][cell] = player


def main() -> None:
    for line in sys.stdin:
        if (opponent := read_square(line)) != (-1, -1):
            mark(opponent, THEM)
        legal = [read_square(input()) for _ in range(int(input()))]
        move = max(legal, key=rate)
        mark(move, ME)
        print(*move, flush=True)


if __name__ == "__main__":
    main()
