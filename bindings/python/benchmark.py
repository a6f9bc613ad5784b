"""The package's speed beside OpenSpiel's, in one run. It needs `pip install open_spiel`."""

import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pyspiel
from open_spiel.python.observation import make_observation

import ninefold

GAME = pyspiel.load_game("ultimate_tic_tac_toe")


def per_second(work: Callable[[], int]) -> float:
    """How many things `work` does in a second, if it returns how many it did."""
    start = time.perf_counter()
    count = 0
    while (elapsed := time.perf_counter() - start) < 2:
        count += work()
    return count / elapsed


def our_game() -> int:
    position = ninefold.Position()
    while position.result is None:
        position = position.play(random.choice(position.legal_moves()))
    return 1


def their_game() -> int:
    state = GAME.new_initial_state()
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
    return 1


def our_steps() -> int:
    batch = ninefold.Batch(4096)
    for _ in range(200):
        batch.step(batch.random_actions())
    return 200 * len(batch)


def their_steps() -> int:
    observation = make_observation(GAME)
    steps = 0
    for _ in range(100):
        state = GAME.new_initial_state()
        while not state.is_terminal():
            observation.set_from(state, state.current_player())
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
    return steps


def nodes(threads: int) -> float:
    engines = [ninefold.Engine() for _ in range(threads)]
    with ThreadPoolExecutor(threads) as pool:
        reports = pool.map(lambda engine: engine.search(ninefold.Position(), time=2), engines)
    return sum(report.nodes for report in reports) / 2


def labels() -> tuple[float, float]:
    """The positions labelled in a second by one call, and by the faster loop. They take turns."""
    batch = ninefold.Batch(1000, seed=1)
    found = {}
    for ply in range(40):
        batch.step(batch.random_actions())
        if ply >= 8 and ply % 4 == 0:
            found.update(dict.fromkeys(batch.positions))
    one, two = ninefold.Engine(1), ninefold.Engine(2)
    ways: list[Callable[[list[ninefold.Position]], object]] = [
        lambda positions: two.search_many(positions, nodes=1000),
        lambda positions: [one.search(position, nodes=1000) for position in positions],
        lambda positions: [two.search(position, nodes=1000) for position in positions],
    ]
    rates: list[list[float]] = [[] for _ in ways]
    for turn in range(9):
        positions = list(found)[turn::9]
        for way, own in zip(ways, rates, strict=True):
            start = time.perf_counter()
            way(positions)
            own.append(len(positions) / (time.perf_counter() - start))
    in_one_call, *in_a_loop = map(statistics.median, rates)
    return in_one_call, max(in_a_loop)


for name, ours, theirs in [
    ("random games, against OpenSpiel's", per_second(our_game), per_second(their_game)),
    (
        "observed steps, against OpenSpiel's",
        per_second(our_steps),
        per_second(their_steps),
    ),
    ("nodes of two threads, against one's", nodes(2), nodes(1)),
    (
        "positions of search_many on two threads, against the faster loop over search",
        *labels(),
    ),
]:
    print(f"{name}: {ours:,.0f} and {theirs:,.0f} a second, {ours / theirs:.2f} times")
