"""What an event says of an agent's context, in terms that no host owns."""

from __future__ import annotations

from dataclasses import dataclass

from factlint.session.ledger import Category, PlanStep


@dataclass(frozen=True)
class Window:
    """Some lines of a file. The cuts apply one after another, as the filters of a pipe do."""

    # Absolute.
    path: str
    cuts: tuple[slice, ...] = ()
    # Each line is printed after its number.
    is_numbered: bool = False

    def lines(self, count: int) -> range:
        """The numbers of the lines shown, in a file of so many."""
        shown = range(1, count + 1)
        for cut in self.cuts:
            shown = shown[cut]
        return shown


@dataclass(frozen=True)
class Action:
    """A command, or a call of a tool that reads or searches."""

    category: Category
    # Normalised, so that two spellings of one action are equal.
    text: str
    windows: tuple[Window, ...] = ()
    # Every word is known, so the same text does the same thing.
    is_literal: bool = True
    # It does nothing but print its windows or, if it is a search, its matches.
    is_pure: bool = True
    # The absolute paths that a search may look in.
    places: tuple[str, ...] = ()

    @property
    def may_write(self) -> bool:
        return self.category in ("modify", "other")


@dataclass(frozen=True)
class Activity:
    action: Action | None = None
    # What the agent got back. None if the host does not say.
    output: str | None = None
    # The call was cut short or refused, so that its output is no result.
    failed: bool = False
    plan: tuple[PlanStep, ...] | None = None
    # The steps amend the plan, and do not replace it.
    amends_plan: bool = False
    transcript: str = ""


@dataclass(frozen=True)
class Habits:
    """How a host treats its agent's context."""

    # Patterns of the instruction files that it follows, and the names that it reloads by itself.
    instructions: tuple[str, ...]
    reloads: tuple[str, ...]
    takes_context_before_tool: bool = True
    # For a host that announces no compaction: what its transcript gains with each.
    compaction_mark: bytes = b""
