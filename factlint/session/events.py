"""What an agent did and what it is answered, in terms that no host owns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Moment = Literal[
    "start",
    "prompt",
    "before tool",
    "after tool",
    "stop",
    "subagent start",
    "subagent stop",
    # The context has been compacted. Only at a restart, which may follow, can it be restored.
    "compacted",
    "restart",
    "other",
]


@dataclass(frozen=True)
class Event:
    moment: Moment
    session: str
    cwd: str
    # Empty for the main agent.
    agent: str = ""
    # The absolute paths that an editing tool named.
    edited: tuple[str, ...] = ()
    # What a shell call ran.
    command: str = ""
    # The user's prompt, or the agent's closing message.
    text: str = ""
    # This stop follows one that a hook refused.
    is_retry: bool = False


@dataclass(frozen=True)
class Answer:
    # For the agent. If it blocks, it takes the place of the tool's result or refuses the stop.
    feedback: str = ""
    blocks: bool = False
    # For the user.
    notice: str = ""
