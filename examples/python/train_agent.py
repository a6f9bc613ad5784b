#!/usr/bin/env python3
"""Trains an agent from nothing by policy gradient (REINFORCE), against a random mover.

The agent is a few tables. It scores a move by the small board that it is played in, the board that
it sends the opponent to, and the state of the big board. It needs `pip install ninefold`.
"""

import numpy as np
from numpy.typing import NDArray

import ninefold

Indices = NDArray[np.int64]

GAMES = 1024
ROUNDS = 400
RATE = 0.3
PATTERNS = 3**9
POWERS = 3 ** np.arange(9)
# Each square's board and cell. The cell is also the board that it sends the opponent to.
RANK, FILE = np.divmod(np.arange(81), 9)
BOARD = RANK // 3 * 3 + FILE // 3
CELL = RANK % 3 * 3 + FILE % 3
BY_BOARD = np.argsort(9 * BOARD + CELL).reshape(9, 9)
# The agent moves first from a start, so as O it meets each of X's first moves.
STARTS = [[ninefold.Position()], [ninefold.Position(move) for move in ninefold.SQUARES]]

rng = np.random.default_rng(1)
weights = np.zeros(19 * PATTERNS)


def features(observations: NDArray[np.int8], game: Indices, square: Indices) -> Indices:
    """For each move, which is a game and a square, the three weights that add up to its score."""
    own, other, _, won, lost = observations.reshape(-1, 5, 81).swapaxes(0, 1)
    small = (own + 2 * other)[:, BY_BOARD] @ POWERS
    big = (won + 2 * lost)[:, BY_BOARD[:, 0]] @ POWERS
    board, cell = BOARD[square], CELL[square]
    here = cell * PATTERNS + small[game, board]
    overall = (9 + board) * PATTERNS + big[game]
    there = 18 * PATTERNS + small[game, cell]
    return np.stack([here, overall, there])


def play(size: int, side: int, explore: bool) -> tuple[float, NDArray[np.float64]]:
    """Plays `size` games on one side. Returns the share that it won, and the gradient."""
    batch = ninefold.Batch(size, seed=int(rng.integers(1 << 32)), opponent=0, start=STARTS[side])
    observations = batch.observations
    results = np.zeros(size)
    is_live = np.ones(size, bool)
    history = []
    while is_live.any():
        game, square = np.nonzero(batch.masks & is_live[:, None])
        used = features(observations, game, square)
        scores = weights[used].sum(axis=0)
        # The largest score plus Gumbel noise is a sample from the scores' softmax.
        table = np.full((size, 81), -np.inf)
        table[game, square] = scores + explore * rng.gumbel(size=len(game))
        actions = np.where(is_live, table.argmax(axis=1), batch.random_actions())
        chances = np.exp(scores) / np.bincount(game, np.exp(scores))[game]
        history.append((game, used, (square == actions[game]) - chances))
        observations, rewards, finished = batch.step(actions)
        results += is_live * rewards
        is_live &= ~finished

    game, used, surprise = (np.concatenate(part, axis=-1) for part in zip(*history, strict=True))
    credit = surprise * (results - results.mean())[game]
    gradient = np.bincount(used.ravel(), np.tile(credit, 3), len(weights))
    return float((results > 0).mean()), gradient.astype(np.float64)


def main() -> None:
    squares = np.full_like(weights, 1.0)
    for number in range(ROUNDS):
        won, gradient = play(GAMES, side=number % 2, explore=True)
        squares += gradient**2  # AdaGrad, so that rare patterns learn as fast as common ones
        weights[:] += RATE * gradient / np.sqrt(squares)
        if number % 50 == 0:
            print(f"after {number * GAMES:6} games it wins {won:.0%}")
    won = sum(play(5000, side, explore=False)[0] for side in (0, 1)) / 2
    print(f"It wins {won:.1%} of 10,000 games against a random mover.")


if __name__ == "__main__":
    main()
