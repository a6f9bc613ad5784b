import json
import pickle
import pydoc
from pathlib import Path

import pytest

from ninefold import Games, Position, Record, read_games, read_pgn

DATA = Path(__file__).parents[3] / "tests" / "data"
RESIGNED = '[White "Zoë"]\n[Result "1-0"]\n\n1. e5 {the centre} e6!? (1... d6) 2. e8 e4 1-0\n'


def test_a_record_keeps_its_tags_comments_and_result(tmp_path):
    path = tmp_path / "game.pgn"
    path.write_text(RESIGNED, encoding="utf-16")
    [game] = read_pgn(path)
    assert (game.tags["White"], game.result, game.reason) == ("Zoë", "x", "resignation")
    assert game.moves == ["e5", "e6", "e8", "e4"] and game.start == Position()
    assert game.comments == ["the centre", "", "", ""]
    assert "e6 $5 (1... d6)" in game.pgn()
    assert Record(game.pgn()) == pickle.loads(pickle.dumps(game)) == game
    assert list(read_games(path).results) == [1, -1, 1, -1]


def test_a_match_file_is_read_as_its_lines_say():
    lines = [json.loads(line) for line in (DATA / "v1.jsonl").read_text().splitlines()[1:]]
    games = read_pgn(DATA / "v1.jsonl")
    expected = [(line["moves"], line["result"], line["reason"]) for line in lines]
    assert [(game.moves, game.result, game.reason) for game in games] == expected


def test_what_is_assumed_is_a_warning_and_what_is_wrong_an_error(tmp_path):
    path = tmp_path / "games"
    path.write_text("My games\ne5 d6\n")
    with pytest.warns(UserWarning, match="skipped the title"):
        assert len(read_pgn(path)) == 1
    path.write_text("e5 e5\n")
    with pytest.raises(ValueError, match="line 1: move 2"):
        read_pgn(path)
    with pytest.raises(FileNotFoundError):
        read_pgn(tmp_path / "missing")


def test_random_moves_are_marked():
    stored = (DATA / "v1.games").read_bytes()
    # After the header: the rules, the number of moves, and three bytes for each.
    first = stored[28:]
    flags = [bool(byte & 0x80) for byte in first[2 : 2 + 3 * first[1] : 3]]
    assert list(read_games(DATA / "v1.games", count=1).is_random) == flags and any(flags)
    opening = read_games(DATA / "v1-whole.jsonl", count=1).is_random
    assert opening[:4].all() and not opening[4:].any()
    assert "Whether chance or a given opening" in pydoc.render_doc(Games)
