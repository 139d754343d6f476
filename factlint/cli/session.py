"""`factlint session`."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path

from factlint.cli.outcome import Exit, emit
from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.errors import UsageError
from factlint.formats.wording import as_lines, counted
from factlint.hosts.activities import HABITS
from factlint.service import control
from factlint.session.state import Session
from factlint.session.store import Store
from factlint.working_set.anchors import anchors
from factlint.working_set.summary import as_text, summary, task_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", default="", help="how its id starts; else the latest")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--format", choices=("text", "json"), default="text")
    instead.add_argument("--list", action="store_true", help="the sessions of this working tree")
    instead.add_argument(
        "--anchors", nargs="?", const="", metavar="SUBAGENT", help="all that a compaction restores"
    )
    instead.add_argument(
        "--forget", action="store_true", help="delete the prompts and ledgers of one, or of all"
    )


def run(arguments: argparse.Namespace) -> int:
    with Workspace(Path.cwd()) as workspace:
        # The service saves a session after it has answered, and takes this question after that.
        control.status(os.path.realpath(workspace.root))
        store = Store(workspace.repository, is_reader=True)
        kept = (session for session in store.sessions() if session.working_set.host)
        sessions = (s for s in kept if s.working_set.session.startswith(arguments.id))
        if arguments.list:
            emit(as_lines(map(_listed, sessions)))
        elif arguments.forget:
            forgotten = list(sessions)
            for each in forgotten:
                each.working_set.ledgers.clear()
            store.commit(must_save=True)
            emit(f"Deleted the prompts and ledgers of {counted(len(forgotten), 'session')}.\n")
        elif session := next(sessions, None):
            emit(_shown(workspace, session, arguments))
        elif arguments.id:
            raise UsageError(f"no session's id starts with {arguments.id}; try --list")
        else:
            none = "No agent session is recorded for this working tree; see `factlint init`.\n"
            emit("null\n" if arguments.format == "json" else none)
    return Exit.CLEAN


def _listed(session: Session) -> str:
    kept = session.working_set
    return f"{kept.session}  {kept.host:6}  {task_of(session)[:60]}".rstrip()


def _shown(workspace: Workspace, session: Session, arguments: argparse.Namespace) -> str:
    now, options = workspace.working_tree(), Options()
    if arguments.anchors is not None:
        habits = HABITS[session.working_set.host]
        text = anchors(workspace, session, now, arguments.anchors, habits, options, sys.maxsize)
        return as_lines(text.expandtabs().splitlines())
    document = summary(workspace, session, now, options)
    if arguments.format == "json":
        return json.dumps(document, indent=2) + "\n"
    return as_lines(as_text(document))
