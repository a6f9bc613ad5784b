"""Writes the tables of known.md again from the built-in books: python3 docs/known.py [NINEFOLD]"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

PAGE = Path(__file__).with_name("known.md")
START = "<!-- All below is written by known.py. -->\n"
NINEFOLD = sys.argv[1] if sys.argv[1:] else "ninefold"
# The main lines are those of so many plies that have the most positions under them.
MAIN_PLIES, MAIN_LINES = 4, 5

Json = dict[str, Any]


def show(rules: str, moves: list[str]) -> Json:
    command = [NINEFOLD, "book", "show", "--json", "--rules", rules, *moves]
    shown: Json = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return shown


def images(moves: list[str]) -> set[tuple[tuple[int, int], ...]]:
    squares = [(ord(move[0]) - ord("e"), int(move[1]) - 5) for move in moves]
    turns = [squares, [(rank, file) for file, rank in squares]]
    signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    return {tuple((x * file, y * rank) for file, rank in own) for own in turns for x, y in signs}


def distinct(rules: str, moves: list[str]) -> list[Json]:
    """The book's moves after `moves`, best first, with one of each set of mirror images."""
    found: dict[object, Json] = {}
    for own in show(rules, moves)["moves"]:
        found.setdefault(min(images([*moves, own["move"]])), own)
    return list(found.values())


def row(before: list[str], own: Json) -> str:
    """A move's value, which is always given for X, and the line that follows."""
    sign = -1 if len(before) % 2 else 1
    value = f"about {sign * own['score_cp'] / 100:+.2f}"
    if own["proven"]:
        winner = "X" if sign * own["score_cp"] > 0 else "O"
        value = "a proven draw" if own["proven"] == "draw" else f"a proven win for {winner}"
    played, line = " ".join([*before, own["move"]]), " ".join(own["pv"][1:13])
    return f"| {played} | {value} | {own['positions']:,} | {line} |"


def table(heading: str, moves: list[tuple[list[str], Json]]) -> list[str]:
    head = [f"### {heading}", "", "| Moves | For X | Positions | Then |", "|---|---|---|---|"]
    return [*head, *(row(before, own) for before, own in moves), ""]


def main_lines(rules: str) -> list[tuple[list[str], Json]]:
    starts: list[list[str]] = [[]]
    lines = []
    for _ in range(MAIN_PLIES):
        lines = [(before, own) for before in starts for own in distinct(rules, before)]
        lines = sorted(lines, key=lambda line: -line[1]["positions"])[:MAIN_LINES]
        starts = [[*before, own["move"]] for before, own in lines]
    return lines


def section(rules: str) -> list[str]:
    root, first = show(rules, []), distinct(rules, [])
    proven = sum(own["proven"] is not None for own in first)
    verb = "is" if proven < 2 else "are"
    defences = [
        ([own["move"]], reply) for own in first[:3] for reply in distinct(rules, [own["move"]])[:2]
    ]
    return [
        f"## Under {rules} rules",
        "",
        f"The best first move is {first[0]['move']}. The value of the game is "
        + (f"a proven {root['proven']} for X" if root["proven"] else "not proven")
        + f", and of the {len(first)} first moves {proven or 'none'} {verb}.",
        "",
        *table("First moves", [([], own) for own in first]),
        *table("O's best defences", defences),
        *table("Main lines", main_lines(rules)),
    ]


introduction = PAGE.read_text(encoding="utf-8").split(START)[0]
tables = "\n".join(section("standard") + section("codingame"))
PAGE.write_text(f"{introduction}{START}\n{tables}", encoding="utf-8")
