"""One hook call from payload to reply, the same in the service and in process."""

from __future__ import annotations

import os
import traceback
from functools import partial
from pathlib import Path

from factlint.engine.workspace import Workspace
from factlint.errors import ToolFailure, UsageError
from factlint.formats.failures import logged
from factlint.hosts import replies
from factlint.hosts.activities import HABITS, read_activity
from factlint.hosts.protocols import HOSTS, read_event
from factlint.hosts.replies import Reply
from factlint.roots import working_tree_root
from factlint.session.events import Event
from factlint.session.gate import Caller, Gate
from factlint.session.store import Store
from factlint.working_set.keeper import attended


def respond(
    workspace: Workspace, store: Store, host: str, data: bytes, cwd: str, caller: Caller
) -> Reply:
    """It never raises. The caller commits the store once the reply is delivered."""
    if host not in HOSTS:
        return Reply(1, stderr=f"factlint: usage: factlint hook {'|'.join(HOSTS)}\n")
    payload = replies.read_payload(data)
    if payload is None:
        return replies.failure(data, "stdin did not hold a hook event as JSON")
    try:
        event = read_event(HOSTS[host], payload, cwd)
        if event.moment == "other":
            return Reply()
        gate = Gate(workspace, store, event, caller)
        answer = attended(gate, gate.answer(), host, HABITS[host], partial(read_activity, payload))
    except (UsageError, ToolFailure, OSError) as error:
        return replies.failure(data, str(error))
    except Exception as error:
        return replies.failure(data, f"{type(error).__name__}; {logged([traceback.format_exc()])}")
    reached = _other_trees(workspace, event, caller.environ.get("CLAUDE_PROJECT_DIR", ""))
    known = gate.session.elsewhere = list(dict.fromkeys([*gate.session.elsewhere, *reached]))
    if answer.blocks:
        return replies.blocking(answer.feedback)
    reply = replies.passing(payload["hook_event_name"], answer.feedback, answer.notice)
    return reply._replace(elsewhere=tuple(reached if event.edited else known))


def _other_trees(workspace: Workspace, event: Event, project: str) -> list[str]:
    """The other working trees that the event concerns.

    They are the agent's folder and, if they are submodules or worktrees of one another, those of
    the edited files and of the project, which a hook leaves when it follows the agent's `cd`.
    """
    git, own = workspace.repository.git, os.path.normpath(workspace.root)

    def is_related(root: str) -> bool:
        if root.startswith(own + os.sep) or root == os.path.normpath(git.main_checkout):
            return True
        if root == project and own.startswith(root + os.sep):
            return True
        links = git.common_dir.glob("worktrees/*/gitdir")
        return any(
            (link.parent / os.fsdecode(link.read_bytes()).strip()).resolve().parent == Path(root)
            for link in links
        )

    project = project and working_tree_root(project)
    edited = {working_tree_root(os.path.dirname(path)) for path in event.edited}
    related = filter(is_related, {*edited, project} - {own, ""})
    return sorted({working_tree_root(event.cwd), *related} - {own, ""})
