import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import ninefold

COMMAND = Path(sys.executable).with_name("ninefold")
BOT = "import ninefold; ninefold.serve(lambda at: print('hm', end='') or at.legal_moves()[0])"


def run(*words, **settings):
    return subprocess.run(words, capture_output=True, text=True, **settings)


def test_a_function_plays_a_match_through_the_installed_command(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    players = ["--engine", f"cmd={sys.executable}", "args=bot.py", "--engine", "builtin=random"]
    flags = ["--each", "timemargin=5000", "--rules", "codingame", "--rounds", "3", "--out", "games"]
    assert run(COMMAND, "match", *players, *flags, cwd=tmp_path).returncode == 0
    records = (tmp_path / "games").read_text().splitlines()[1:]
    assert [json.loads(record)["reason"] for record in records] == ["normal"] * 6


def test_a_bot_gives_no_move_for_a_bad_position():
    lines = "position startpos moves e5\ngo\nposition startpos moves e5 a1\ngo\nquery result\n"
    said = run(sys.executable, "-c", BOT, input=lines).stdout.splitlines()
    assert (said[0], *said[-2:]) == ("bestmove d4", "bestmove 0000", "response p1win")


def test_the_command_keeps_its_exit_statuses():
    assert run(COMMAND, "show", "e5", "a1").returncode == 1
    assert run(COMMAND, "--no-such-flag").returncode == 2


def test_a_level_is_rated_near_itself():
    engine = ninefold.Engine(hash=1, level=3, seed=1)
    rating = ninefold.rate(lambda position: engine.search(position).best_move, seed=1)
    assert 2.5 < rating.level < 3.5


def test_numpys_numbers_serve_as_numbers():
    def first(position):
        return position.legal_moves()[0]

    rating = ninefold.rate(first, games=np.int64(4), seed=np.int64(1))
    assert rating == ninefold.rate(first, games=4, seed=1)
    batch = ninefold.Batch(np.int32(9), seed=np.uint64(1), opponent=np.int8(1))
    assert (batch.random_actions() == ninefold.Batch(9, seed=1).random_actions()).all()


def test_the_manuals_examples_run(tmp_path):
    manual = (Path(__file__).parents[1] / "README.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    run(COMMAND, "selfplay", "--games", "2", "--nodes", "100", "--out", "own.games", cwd=tmp_path)
    assert len(examples) > 4
    for example in examples:
        assert run(sys.executable, "-c", example, cwd=tmp_path, input="").stderr == ""
