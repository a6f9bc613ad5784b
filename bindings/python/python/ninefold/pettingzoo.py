"""The game as a PettingZoo environment. It needs the `pettingzoo` extra."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo.utils.env import AECEnv

from ._core import SQUARES, Position

__all__ = ["Environment", "env", "raw_env"]

Observation = dict[str, NDArray[np.int8]]

_AGENTS = {"x": "player_0", "o": "player_1"}
_SWAPPED_PLANES = [1, 0, 2, 4, 3]
_LEGAL_PLANE = 2


class Environment(AECEnv[str, Any, Any]):
    """One game, in which "player_0" is X. An action is a square's index, and an illegal one raises.

    An observation has "action_mask", and under "observation" the planes of `Batch.observations`,
    as the agent that is asked about sees them. The winner's reward is 1, and the loser's -1.
    """

    metadata = {
        "name": "ninefold_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: str = "standard", render_mode: str | None = None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode is None, 'ansi' or 'human', not {render_mode!r}")
        self.render_mode = render_mode
        self.position = Position(rules=rules)
        self.possible_agents = list(_AGENTS.values())
        self.action_spaces = {
            agent: spaces.Discrete(len(SQUARES)) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, self.position.observation().shape, np.int8),
                action_mask=spaces.Box(0, 1, (len(SQUARES),), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.position = Position(rules=self.position.rules)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        planes = self.position.observation()
        if agent != _AGENTS[self.position.side_to_move]:
            planes = planes[_SWAPPED_PLANES]
            planes[_LEGAL_PLANE] = 0
        return {"observation": planes, "action_mask": planes[_LEGAL_PLANE].flatten()}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("the game is not over, so the action must be a square's index")
        self.position = self.position.play(action)
        self.agent_selection = _AGENTS[self.position.side_to_move]
        result = self.position.result
        if result is not None:
            for side, agent in _AGENTS.items():
                self.terminations[agent] = True
                self.rewards[agent] = 0.0 if result == "draw" else 1.0 if result == side else -1.0
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position)
            return None
        return str(self.position)

    def close(self) -> None:
        pass


raw_env = Environment
"""PettingZoo's name for an environment without wrappers."""


def env(rules: str = "standard", render_mode: str | None = None) -> Environment:
    """A new environment."""
    return Environment(rules, render_mode)
