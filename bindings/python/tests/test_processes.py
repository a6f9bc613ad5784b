"""Forks, and the end of memory. Each program runs in an interpreter of its own."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks, and reads /proc")

PRELUDE = """
import math, multiprocessing, pickle, resource, threading, time
from ninefold import Batch, Engine, Position

def in_forks(work):
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    for _ in range(3):
        context.Process(target=lambda: answers.put(work()), daemon=True).start()
    return [answers.get(timeout=60) for _ in range(3)]

def choices(engine):
    return tuple(engine.search(Position()).best_move for _ in range(20))

def replies(batch):
    batch.step([40] * len(batch))
    return tuple(position.fen for position in batch.positions)
"""


def output(program):
    words = [sys.executable, "-W", "ignore", "-c", PRELUDE + program]
    done = subprocess.run(words, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_forks_differ_unless_they_are_seeded():
    program = """
for seed in (None, 1):
    engine, batch = Engine(hash=1, level=1, seed=seed), Batch(50, seed=seed, opponent=1)
    pickled = pickle.dumps(batch)
    for work in [
        lambda: choices(engine),
        lambda: choices(Engine(hash=1, level=1, seed=seed)),
        lambda: tuple(batch.random_actions()),
        lambda: tuple(Batch(50, seed=seed).random_actions()),
        lambda: tuple(pickle.loads(pickled).random_actions()),
        lambda: replies(batch),
    ]:
        print(len(set(in_forks(work))))
"""
    assert output(program) == ["3"] * 6 + ["1"] * 6


def test_a_fork_can_use_what_other_threads_were_using():
    program = """
import os
idle, busy, batch = Engine(2, hash=1), Engine(2, hash=1), Batch(1 << 16, opponent=10)
for work in [lambda: busy.search(Position(), time=math.inf), lambda: replies(batch)]:
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
for engine in (idle, busy):
    print(*in_forks(lambda: engine.search(Position(), depth=3).depth))
    print(*in_forks(lambda: engine.search_many([Position()] * 2, depth=3)[1].depth))
print(*in_forks(lambda: batch.reset().ndim), flush=True)
os._exit(0)
"""
    assert output(program) == ["3"] * 12 + ["4"] * 3


def test_a_batch_without_the_memory_raises():
    program = """
import numpy
batch = Batch(1 << 20)
actions = batch.random_actions()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (30 << 20), resource.RLIM_INFINITY))
calls = [lambda: Batch(1 << 20), lambda: batch.step(actions), batch.reset, lambda: batch.positions]
for work in calls:
    try:
        work()
    except MemoryError:
        print("refused")
"""
    assert output(program) == ["refused"] * 4
