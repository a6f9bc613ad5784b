import math
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

from ninefold import Batch, Engine, Position


@cache
def minimax(position):
    if position.result is not None:
        return 0 if position.result == "draw" else -1
    return max(-minimax(position.play(move)) for move in position.legal_moves())


def test_search_and_solve_agree_with_minimax():
    engine = Engine(hash=1)
    words = {1: "win", 0: "draw", -1: "loss"}
    for text in ["", "b2 a2", "a1 b1 b2"]:
        position = Position(text, rules="classic")
        values = {move: words[-minimax(position.play(move))] for move in position.legal_moves()}
        solution = engine.solve(position, all_moves=True)
        assert (solution.value, solution.moves) == (words[minimax(position)], values)
        assert {line.move: line.proof for line in engine.search(position, lines=9).lines} == values


def test_limits_lines_and_levels():
    engine = Engine(hash=1, seed=1)
    report = engine.search(Position("e5"), depth=4, lines=3)
    assert (report.depth, len(report.lines)) == (4, 3)
    assert sum(report.lines[0].wdl) == pytest.approx(1)
    assert engine.search(Position(), nodes=5000, moves=["a1"]).best_move == "a1"
    assert engine.search(Position(), level=1).nodes < 1000
    assert engine.solve(Position(), nodes=1000).value == "unknown"
    assert engine.search(Position("a1 b1 a2 b2 a3", "classic")).best_move is None


def test_a_review_finds_the_blunder():
    review = Engine(hash=1).review(["b2", "a2", "a1", "c3", "c1", "b1", "a3"], rules="classic")
    assert (review.deciding_move, review.accuracy["x"]) == (1, 100)
    assert (review.moves[1].judgement, review.moves[1].played.proof) == ("blunder", "loss")


def middlegames(count):
    batch = Batch(count, seed=1)
    for _ in range(14):
        batch.step(batch.random_actions())
    return batch


def answers(reports):
    return [(report.lines, report.depth, report.nodes) for report in reports]


@pytest.mark.parametrize("search", ["alphabeta", "mcts"])
def test_a_bulk_search_depends_on_neither_order_nor_threads(search):
    batch = middlegames(60)
    engine = Engine(hash=4, search=search)
    alone = []
    for position in batch.positions:
        engine.new_game()
        alone.append(engine.search(position, nodes=1000, lines=2))
    assert answers(engine.search_many(batch, nodes=1000, lines=2)) == answers(alone)
    backwards = Engine(3, search=search).search_many(batch.positions[::-1], nodes=1000, lines=2)
    assert answers(backwards[::-1]) == answers(alone)


def test_a_bulk_search_of_nothing_and_of_a_finished_game():
    engine = Engine(hash=1)
    assert engine.search_many([]) == []
    assert engine.search_many([Position("a1 b1 a2 b2 a3", "classic")])[0].best_move is None


def test_evaluation_favours_the_side_with_more_boards():
    batch = Batch(2000, rules="codingame", seed=1)
    for _ in range(40):
        batch.step(batch.random_actions())
    scores = Engine(hash=1).evaluate(batch)
    lead = batch.observations[:, 3].sum(axis=(1, 2)) - batch.observations[:, 4].sum(axis=(1, 2))
    assert scores[lead > 0].mean() > 100 > -100 > scores[lead < 0].mean()


def test_threads_may_share_an_engine_whatever_their_stack():
    engine = Engine(hash=1)
    earlier = threading.stack_size(64 << 10)
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda _: engine.search(Position(), nodes=20_000), range(8)))
    threading.stack_size(earlier)
    assert all(report.depth > 4 for report in reports)


@pytest.mark.parametrize(
    "call", ["search(Position()", "search_many([Position()] * 3", "solve(Position()", "review('e5'"]
)
def test_ctrl_c_stops_the_engine_while_other_threads_run(call):
    program = f"""
import math, signal, threading
from ninefold import Engine, Position
signal.signal(signal.SIGINT, signal.default_int_handler)
engine = Engine(hash=1)
threading.Timer(0.2, print, ["running"], dict(flush=True)).start()
try:
    engine.{call}, time=math.inf)
except KeyboardInterrupt:
    print(engine.search(Position(), depth=2).depth)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"running"
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=30)[0].strip() == b"2"


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: Engine(threads=0), ValueError, "threads"),
        (lambda: Engine(threads=-1), ValueError, "threads"),
        (lambda: Engine(hash=1 << 20), MemoryError, "MB"),
        (lambda: Engine(level=11), ValueError, "level"),
        (lambda: Engine(search="best"), ValueError, "mcts"),
        (lambda: Engine(network="no such file"), FileNotFoundError, "no such file"),
        (lambda: Engine(network=__file__), ValueError, "network"),
        (lambda: Engine().search("e5"), TypeError, "Position"),
        (lambda: Engine().search(Position(), time=math.nan), ValueError, "time"),
        (lambda: Engine().search(Position(), nodes=0.5), TypeError, "nodes"),
        (lambda: Engine().search(Position("e5"), moves=["a1"]), ValueError, "a1"),
        (lambda: Engine(network=Path(__file__).parent), OSError, "tests"),
        (lambda: Engine().search_many(["e5"]), TypeError, "Position"),
        (lambda: Engine().search_many([Position()], lines=0), ValueError, "lines"),
        (lambda: Engine().evaluate([1]), TypeError, "Position"),
    ],
)
def test_errors_are_pythons_own(call, kind, words):
    with pytest.raises(kind, match=words):
        call()
