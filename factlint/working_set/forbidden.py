"""Matches a command against those that the settings forbid."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from factlint.settings import Forbidden
from factlint.truth.shell.arguments import Arguments
from factlint.truth.shell.steps import Step
from factlint.working_set.commands import steps_of

# Spellings that mean the same wherever a program has both.
_SYNONYMS = {"--force": "-f", "--recursive": "-r", "-R": "-r"}
# So that the letters of `-m"fix"` and the words of a message are not taken for options.
_VALUED = {"git": "-C -c -m --message"}


def broken_rule(rules: Iterable[Forbidden], command: str, folder: str) -> Forbidden | None:
    steps = steps_of(command, folder).found
    for rule in rules:
        # In `sudo rm` and `python -m pip`, the first step holds every word.
        wanted = steps_of(rule.command, folder).found[:1]
        if any(_matches(pattern, step) for pattern in wanted for step in steps):
            return rule
    return None


def _matches(pattern: Step, step: Step) -> bool:
    """The same program, with at least the pattern's options and operands."""
    if not fnmatchcase(step.program, pattern.program):
        return False
    valued = _VALUED.get(step.program, "")
    wanted, given = pattern.arguments(valued), step.arguments(valued)
    # `-delete` is one option, where `-rf` is two.
    whole = {text for text in pattern.texts if re.fullmatch(r"-[a-z]{5,}", text)}
    if not (whole <= set(step.texts) and _options(wanted) <= _options(given)):
        return False
    words = [word.text for word in wanted.operands]
    if words and re.fullmatch(r"[a-z][\w-]*", words[0]) and not _leads(words[0], given):
        return False
    return all(any(fnmatchcase(word.text, text) for word in given.operands) for text in words)


def _options(arguments: Arguments) -> set[str]:
    return {_SYNONYMS.get(name, name) for name, _ in arguments.options}


def _leads(subcommand: str, given: Arguments) -> bool:
    """Only what may be an option's value comes before it: `git stash push` is no `git push`."""
    deciding = (w for w in given.operands if w.text == subcommand or w not in given.doubtful)
    return any(word.text == subcommand for word in list(deciding)[:1])
