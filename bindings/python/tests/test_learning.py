import contextlib
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test

from ninefold import SQUARES, Batch, Position, read_games
from ninefold.pettingzoo import env, raw_env

DATA = Path(__file__).parents[3] / "tests" / "data"


def plain_observation(position):
    order = 1 if position.side_to_move == "x" else -1
    boards = [index // 27 * 3 + index % 9 // 3 for index in range(81)]
    marks = [[bits >> index & 1 for index in range(81)] for bits in position.bitboards[::order]]
    won = [[bits >> board & 1 for board in boards] for bits in position.won_boards[::order]]
    legal = [name in position.legal_moves() for name in SQUARES]
    return np.array([*marks, legal, *won]).reshape(5, 9, 9)


@pytest.mark.parametrize("rules", ["standard", "codingame", "classic"])
def test_a_batch_agrees_with_single_games(rules):
    batch = Batch(8, rules=rules, seed=1)
    positions = [Position(rules=rules)] * 8
    for _ in range(200):
        actions = batch.random_actions()
        observations, rewards, finished = batch.step(actions)
        for game, before in enumerate(positions):
            after = before.play(actions[game])
            reward = {None: 0, "draw": 0, before.side_to_move: 1}.get(after.result, -1)
            assert (rewards[game], finished[game]) == (reward, after.result is not None)
            positions[game] = Position(rules=rules) if after.result else after
        assert batch.positions == positions
        assert (observations == [plain_observation(position) for position in positions]).all()
        assert (batch.masks == observations[:, 2].reshape(8, 81)).all()


@pytest.mark.parametrize(
    ("actions", "kind", "words"),
    [
        ([30, 0], ValueError, "game 1: .*a1"),
        ([30, -1], ValueError, "0 to 80"),
        ([30], ValueError, "shape"),
        ([[30, 31]], ValueError, "shape"),
        ([30.0, 31.0], TypeError, "float"),
        (["e5", "e5"], TypeError, "indices"),
        (np.array([True, False]), TypeError, "bool"),
        ([30, True], TypeError, "bool"),
    ],
)
def test_after_a_bad_action_no_game_has_moved(actions, kind, words):
    batch = Batch(2)
    batch.step(np.array([40, 0, 40], np.uint8)[::2])
    with pytest.raises(kind, match=words):
        batch.step(actions)
    assert batch.positions == [Position("e5")] * 2


def test_a_pickled_batch_goes_on_as_the_original():
    batch = Batch(5, rules="codingame")
    batch.step(batch.random_actions())
    twin = pickle.loads(pickle.dumps(batch))
    for own in (batch, twin):
        own.step(own.random_actions())
    assert twin.positions == batch.positions


@pytest.mark.parametrize("level", [0, 3, 10])
def test_an_opponent_replies_within_the_step(level):
    starts = [Position(rules="classic"), Position("a1", "classic")]
    batch = Batch(20, seed=1, opponent=level, start=starts)
    results = []
    for _ in range(20):
        actions = batch.random_actions()
        played = [own.play(action) for own, action in zip(batch.positions, actions, strict=True)]
        _, rewards, finished = batch.step(actions)
        for game, (own, now) in enumerate(zip(played, batch.positions, strict=True)):
            replies = [own.play(move) for move in own.legal_moves()] or [own]
            if finished[game]:
                result = {1: "xo"[game % 2], 0: "draw", -1: "ox"[game % 2]}[rewards[game]]
                assert now == starts[game % 2] and result in [reply.result for reply in replies]
            else:
                assert now in replies and rewards[game] == 0
        results.extend(rewards[finished])
    assert -1 in results
    assert 1 in results if level == 0 else np.mean(results) < 0
    assert level < 10 or 1 not in results


def test_an_opponent_varies_its_replies_and_a_seed_repeats_them():
    batch = Batch(64, seed=1, opponent=3)
    twins = [Batch(64, seed=1, opponent=3), pickle.loads(pickle.dumps(batch))]
    for own in (batch, *twins):
        own.step([40] * 64)
    assert len(set(batch.positions)) > 4
    assert all(twin.positions == batch.positions for twin in twins)


def test_a_mask_resets_some_games_to_their_own_starts():
    starts = [Position(move, "codingame") for move in ["a1", "e5", "i9"]]
    batch = Batch(3, start=starts)
    batch.step(batch.random_actions())
    middle = batch.positions[1]
    observations = batch.reset([True, False, True])
    assert batch.positions == [starts[0], middle, starts[2]]
    assert (observations == batch.observations).all()
    batch.reset()
    assert batch.positions == starts


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: Batch(2, opponent=11), ValueError, "0 to 10"),
        (lambda: Batch(2, start=[]), ValueError, "1 to 2"),
        (lambda: Batch(2, start=[Position()] * 3), ValueError, "1 to 2"),
        (lambda: Batch(2, start=["e5"]), TypeError, "Position"),
        (lambda: Batch(2, "codingame", start=Position()), ValueError, "standard rules"),
        (lambda: Batch(2, start=Position("a1 b1 a2 b2 a3", "classic")), ValueError, "finished"),
        (lambda: Batch(2).reset([0, 1]), TypeError, "bool"),
        (lambda: Batch(2).reset([True]), ValueError, "shape"),
    ],
)
def test_bad_settings_of_a_batch(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_threads_share_a_batch():
    batch = Batch(3000, opponent=0)

    def work(_):
        for _ in range(20):
            batch.reset()
            assert batch.masks.any(axis=1).all()
            with contextlib.suppress(ValueError):  # another thread has taken the square
                batch.step([40] * len(batch))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert set(batch.observations[:, :2].sum(axis=(1, 2, 3))) == {2}


def test_a_batch_has_a_size_limit():
    with pytest.raises(ValueError, match="1048576"):
        Batch(10**12)


def test_a_match_file_as_arrays():
    record = json.loads((DATA / "v1.jsonl").read_text().splitlines()[2])
    games = read_games(DATA / "v1.jsonl", start=1, count=1)
    assert [SQUARES[move] for move in games.moves] == record["moves"]
    np.testing.assert_array_equal(games.scores, np.array(record["scores"], float))
    assert games.results[0] == -games.results[1] == {"x": 1, "draw": 0, "o": -1}[record["result"]]
    assert set(games.games) == {1}


@pytest.mark.parametrize("name", ["v1.games", "v2.games"])
def test_a_training_file_as_arrays(name):
    games = read_games(DATA / name)
    last = np.flatnonzero(games.games == 0)[-1]
    for row in range(last):
        assert games.positions[row].play(games.moves[row]) == games.positions[row + 1]
        assert (games.observations[row] == plain_observation(games.positions[row])).all()
    assert games.positions[last].play(games.moves[last]).result is not None
    assert np.sign(games.scores[last]) == games.results[last]


def test_faults_of_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing"):
        read_games(tmp_path / "missing")
    (tmp_path / "cut").write_bytes((DATA / "v1.games").read_bytes()[:-1])
    with pytest.raises(ValueError, match="cut off"):
        read_games(tmp_path / "cut")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", ["standard", "codingame", "classic"])
def test_pettingzoo_accepts_the_environment(rules):
    environment = env(rules)
    api_test(environment, num_cycles=200)
    environment.reset()
    environment.step(0)
    assert environment.observe("player_0")["observation"][0, 0, 0] == 1
    assert environment.observe("player_1")["observation"][1, 0, 0] == 1


def test_a_truncated_game_is_stepped_out_with_none():
    environment = raw_env(rules="classic")
    environment.step(0)
    environment.truncations = dict.fromkeys(environment.agents, True)
    for _ in environment.agent_iter():
        environment.step(None)
    assert environment.agents == []
