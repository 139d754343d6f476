"""The `check` and `facts` tools, over the Model Context Protocol. It needs the `mcp` extra."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from factlint.engine.request import Request, answer
from factlint.engine.workspace import Workspace
from factlint.errors import ToolFailure, UsageError
from factlint.facts.request import BUDGET, requested_page, requested_sheet
from factlint.formats import agent, json
from factlint.installation import version

_INSTRUCTIONS = (
    "Call `facts` before you edit a file or use an API that you have not seen, "
    "and `check` after you edit."
)


def serve(workspace: Workspace, start: Request) -> None:
    """Answer on stdio until the client leaves. What was parsed is kept between calls."""
    server: MCPServer[None] = MCPServer(
        "factlint", instructions=_INSTRUCTIONS, version=version(), log_level="WARNING"
    )
    reads_only = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    turn = threading.Lock()

    @contextmanager
    def answering() -> Iterator[None]:
        """Calls arrive on several threads, and a workspace takes one at a time."""
        with turn:
            try:
                yield
            except (UsageError, ToolFailure) as error:
                raise ToolError(str(error)) from error
            finally:
                workspace.trim()

    @server.tool(annotations=reads_only, structured_output=False)
    def check(
        paths: Sequence[str] = (),
        base: str | None = None,
        staged: bool = False,
        everything: bool = False,
        format: Literal["agent", "json"] = "agent",
    ) -> str:
        """Check the uncommitted changes for imports, APIs, files and config keys that do not exist.

        `paths` limits the check. `base` compares with a branch instead of HEAD, `staged` checks
        the index, and `everything` reports old faults too.
        """
        request = replace(
            start, paths=tuple(paths), base=base, staged=staged, everything=everything
        )
        with answering():
            report = answer(workspace, request)
        return json.render(report) if format == "json" else agent.render(report)

    @server.tool(annotations=reads_only, structured_output=False)
    def facts(
        paths: Sequence[str] = (),
        new: Sequence[str] = (),
        budget: int = BUDGET,
        format: Literal["markdown", "json"] = "markdown",
    ) -> str:
        """Get the real signatures, versions, config keys, callers and rules that an edit needs.

        `paths` are files, folders or dotted names such as `httpx.Client`. `new` are files that
        you are about to create. `budget` is the answer's greatest size in bytes.
        """
        with answering():
            sheet = requested_sheet(workspace, replace(start, paths=tuple(paths)), new)
            return requested_page(sheet, budget, format)

    server.run()
