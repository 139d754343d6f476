"""Answers a hook where no service can run."""

from __future__ import annotations

import os
from pathlib import Path

from factlint.engine.workspace import Workspace
from factlint.hosts.hook import respond
from factlint.hosts.replies import Reply
from factlint.session.gate import Caller
from factlint.session.store import Store


def respond_in_process(root: str, host: str, data: bytes, cwd: str, began: float) -> Reply:
    with Workspace(Path(root)) as workspace:
        store = Store(workspace.repository)
        with store.exclusive():
            reply = respond(workspace, store, host, data, cwd, Caller(os.environ, began))
            store.commit()
        store.prune()
    return reply
