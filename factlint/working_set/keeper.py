"""Adds the working set's part to the gate's answer to each event."""

from __future__ import annotations

import os
import re
import time
import traceback
from collections.abc import Callable
from dataclasses import replace

from factlint.errors import UsageError
from factlint.facts.briefing import facts_for_prompt, files_named, session_brief
from factlint.formats.agent import BUDGET, clipped
from factlint.formats.failures import logged
from factlint.formats.wording import as_lines, size
from factlint.roots import path_in_tree, working_tree_root
from factlint.session.events import Answer, Event
from factlint.session.gate import Gate
from factlint.session.ledger import Ledger
from factlint.session.wording import REFUSAL
from factlint.settings import WorkingSetSettings
from factlint.working_set import changes, compaction, plans, repeats, view
from factlint.working_set.activity import Activity, Habits
from factlint.working_set.anchors import anchors
from factlint.working_set.forbidden import broken_rule

_BRIEF_BUDGET = 3000
# With less room than this beside the gate's own feedback, a text waits for the next event.
_LEAST_ROOM = 2500
_MAX_AGENTS = 30
_MAX_PROMPTS = 12
_MAX_PROMPT = 30_000
# Gemini CLI puts what a hook said at the start in front of the first prompt.
_HOOK_CONTEXT = re.compile(r"(?s)\A<hook_context>.*?</hook_context>\s*")


def attended(
    gate: Gate, answer: Answer, host: str, habits: Habits, read: Callable[[Event, str], Activity]
) -> Answer:
    """Whatever goes wrong here, the gate's own answer stands."""
    try:
        settings = gate.workspace.settings(gate.session.policy).working_set
        activity = read(gate.event, str(gate.workspace.root))
        return _Keeper(gate, settings, activity, host, habits).answer(answer)
    except UsageError as error:
        # The gate reports broken settings too, but only once there is something to check.
        cause = str(error) if gate.event.moment == "before tool" else ""
    except Exception as error:
        cause = f"{type(error).__name__}; {logged([traceback.format_exc()])}"
    if not cause or cause in gate.session.said:
        return answer
    gate.session.said.add(cause)
    notice = (
        f"factlint: the working set, with its forbidden commands, is not kept: {cause[:2000]}\n"
    )
    return replace(answer, notice=answer.notice + notice)


class _Keeper:
    def __init__(
        self,
        gate: Gate,
        settings: WorkingSetSettings,
        activity: Activity,
        host: str,
        habits: Habits,
    ) -> None:
        self._gate, self._event, self._session = gate, gate.event, gate.session
        self._settings, self._activity, self._habits = settings, activity, habits
        self._tree = gate.workspace.tree(gate.now)
        self._root = str(gate.workspace.root)
        kept = self._session.working_set
        if not kept.host:
            kept.session, kept.host = self._event.session, host
            kept.folder = path_in_tree(self._root, self._event.cwd)
        # Putting it back last keeps the ledgers in the order of their use.
        self._ledger = kept.ledgers.pop(self._event.agent, Ledger())
        kept.ledgers[self._event.agent] = self._ledger
        for name in filter(None, list(kept.ledgers)[:-_MAX_AGENTS]):
            del kept.ledgers[name]

    def answer(self, answer: Answer) -> Answer:
        moment, ledger = self._event.moment, self._ledger
        if self._was_compacted():
            compaction.forget(ledger)
        ledger.owes_anchors &= self._settings.anchors
        if moment == "after tool":
            return self._with_context(answer, self._after_tool())
        if moment in ("start", "prompt"):
            ledger.in_call, ledger.writing = False, set()
        self._follow()
        if moment == "before tool":
            if denial := self._before_tool():
                return Answer(denial, blocks=True)
            if not self._habits.takes_context_before_tool:
                return answer
        elif moment == "prompt":
            self._keep_prompt()
        elif moment == "restart" and ledger.owes_anchors:
            # The anchors hold every open finding.
            answer = replace(answer, feedback="")
        elif moment in ("stop", "subagent stop", "compacted"):
            return answer
        if moment != "before tool":
            # Gathering facts can outlast the client's patience, and the event must not go with it.
            self._gate.store.checkpoint()
        return self._with_context(answer, "")

    def _was_compacted(self) -> bool:
        kept, mark = self._session.working_set, self._habits.compaction_mark
        is_recorded = compaction.shows_in_transcript(kept, self._activity.transcript, mark)
        return is_recorded or self._event.moment in ("compacted", "restart")

    def _follow(self) -> None:
        edit = changes.follow(self._session, self._ledger, self._gate.now, self._event.command)
        if edit and self._settings.ledger:
            changes.record(self._ledger, edit)

    def _may_write(self) -> set[str]:
        action = self._activity.action
        return {changes.ANYTHING} if action and action.may_write else set(self._gate.named)

    def _before_tool(self) -> str:
        """Returns why the call must not run, if it must not."""
        event, action, settings = self._event, self._activity.action, self._settings
        if event.command and (rule := broken_rule(settings.forbid, event.command, event.cwd)):
            opening = f"factlint: not run: this project forbids `{rule.command}`."
            return as_lines(map(clipped, [opening, *rule.reason.splitlines()[:10]]))
        reuses = settings.ledger and settings.reuse and self._is_here()
        if action and reuses and (denial := repeats.denial(self._ledger, self._tree, action)):
            return denial
        self._ledger.in_call = True
        self._ledger.writing |= self._may_write()
        return ""

    def _is_here(self) -> bool:
        """Each working tree of a session hears of a call, and only one may deny it."""
        return working_tree_root(self._event.cwd) == os.path.normpath(self._root)

    def _after_tool(self) -> str:
        ledger, activity, note = self._ledger, self._activity, ""
        unsteady = self._gate.now.differences(ledger.seen) if ledger.in_call and ledger.seen else ()
        ledger.writing |= self._may_write()
        self._follow()
        if activity.action and self._settings.ledger:
            note = repeats.note(ledger, self._tree, activity, unsteady)
            for read in (read for read in ledger.reads if read.step > ledger.step):
                self._gate.workspace.expect_edit(read.path)
        if activity.plan is not None and self._settings.anchors:
            note = plans.update(ledger, activity.plan, activity.amends_plan)
        ledger.step += 1
        ledger.in_call, ledger.writing = False, set()
        return note

    def _prompt(self) -> str:
        """Empty for a refused stop, which Gemini CLI sends back as if the user had typed it."""
        text = _HOOK_CONTEXT.sub("", self._event.text)
        return "" if self._event.moment != "prompt" or text.lstrip().startswith(REFUSAL) else text

    def _keep_prompt(self) -> None:
        text, prompts = self._prompt(), self._ledger.prompts
        if len(text) > _MAX_PROMPT:
            text = f"{text[:_MAX_PROMPT]}\n[Only the first {_MAX_PROMPT} characters were kept.]"
        if text.strip() and (self._settings.ledger or self._settings.anchors):
            prompts.append(text)
            del prompts[1 : 1 - _MAX_PROMPTS]

    def _with_context(self, answer: Answer, note: str) -> Answer:
        """A script can swallow a block, so nothing is added to one."""
        if answer.blocks:
            return answer
        text = answer.feedback
        text += note if size(text + note) <= BUDGET else ""
        for supply in (self._anchors, self._brief, self._view, self._facts):
            if (room := BUDGET - size(text)) >= _LEAST_ROOM:
                text += supply(room)
        return replace(answer, feedback=text)

    def _anchors(self, room: int) -> str:
        gate, ledger, agent = self._gate, self._ledger, self._event.agent
        if not ledger.owes_anchors:
            return ""
        ledger.owes_anchors, ledger.is_briefed = False, True
        for fault in self._session.faults.values():
            fault.told = "yes" if fault.agent == agent else fault.told
        options = gate.options()
        return anchors(gate.workspace, self._session, gate.now, agent, self._habits, options, room)

    def _brief(self, room: int) -> str:
        gate, moment = self._gate, self._event.moment
        is_due = moment in ("start", "subagent start", "restart") and not self._ledger.is_briefed
        if not (is_due and self._can_gather()):
            return ""
        self._ledger.is_briefed = True
        return session_brief(gate.workspace, gate.now, min(room, _BRIEF_BUDGET), gate.options())

    def _can_gather(self) -> bool:
        """Facts are a courtesy, which is not worth a late answer."""
        return self._settings.facts and time.monotonic() < (self._gate.options().deadline or 0)

    def _view(self, room: int) -> str:
        if self._event.moment == "before tool":
            # The call may be the very read that settles it.
            return ""
        text = view.news(self._session, self._gate.now, self._event.agent)
        self._ledger.untold = set()
        return text

    def _facts(self, room: int) -> str:
        gate, prompt = self._gate, self._prompt()
        if not (prompt and self._can_gather()):
            return ""
        named = files_named(self._tree, prompt, path_in_tree(self._root, self._event.cwd))
        paths = [path for path in named if path not in self._ledger.supplied]
        self._ledger.supplied.update(paths)
        return facts_for_prompt(gate.workspace, gate.now, paths, room, gate.options())
