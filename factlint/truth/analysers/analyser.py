"""A resident type analyser that follows whichever tree it is asked about."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Container, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from factlint.errors import OutOfTime, ToolFailure, Unreadable
from factlint.model import Span
from factlint.storage import scratch_folder
from factlint.truth.analysers.engines import ENGINES, SearchPaths, Suspicion
from factlint.truth.analysers.lsp import LanguageServer, RequestRefused
from factlint.truth.analysers.mirror import Mirror, Version, unblinded
from factlint.truth.file import File
from factlint.truth.python.locations.modules import python_version
from factlint.truth.python.locations.roots import installed_roots, source_roots, stdlib_stubs
from factlint.truth.truth import Run, Truth

# Past this many in one check, the cause is likely to be something that many files import.
_MAX_HANGS = 3
_MAX_IDLE_DOCUMENTS = 16
_MAX_SERVER_BYTES = 128 * 1024 * 1024
_ALLOWED_GROWTH = 1.5
_WATCH_EVENTS = {"created": 1, "changed": 2, "deleted": 3}
_BUNDLED_STUBS = re.compile(r".*/(?:vendored/typeshed/\w+|typeshed-fallback)/stdlib(?=/)")
_CAPABILITIES = {
    "textDocument": {"diagnostic": {"dynamicRegistration": True}},
    "workspace": {
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True}
    },
}

# A line and a column, from 1.
Position = tuple[int, int]


@dataclass(frozen=True)
class Diagnostic:
    suspicion: Suspicion
    span: Span
    message: str


@dataclass(frozen=True)
class Place:
    """Where the analyser says that something is defined."""

    # A path in the tree, or an absolute one.
    path: str
    line: int
    is_whole_file: bool
    # The analyser has stubs of its own for the standard library. This is the same file in ours.
    stdlib_twin: str | None


class Analyser:
    def __init__(self, truth: Truth, is_wary: bool, withheld: Container[Version]) -> None:
        self._engine = ENGINES[truth.settings.engine]
        self._scratch = scratch_folder()
        scratch = Path(self._scratch.name).resolve()
        self._mirror = Mirror(scratch / "tree", is_wary, withheld)
        self._root_uri = self._mirror.folder.as_uri()
        self._version = 0
        self.layout = _layout(truth)
        list(self._mirror.follow(truth.snapshot))
        sources = [self._mirror.folder / root for root in source_roots(truth)]
        for folder in sources:
            folder.mkdir(parents=True, exist_ok=True)
        paths = SearchPaths(
            self._mirror.folder,
            tuple(map(str, sources)),
            installed_roots(truth),
            python_version(truth),
        )
        self._launch = self._engine.configure(scratch, paths)
        self._start()

    def _start(self) -> None:
        self._documents: dict[str, str] = {}
        self._screens: dict[str, Future[Any]] = {}
        self._unpacked: set[str] = set()
        # The server's memory once it had answered for its first edits.
        self._needed_bytes = 0
        launch, scratch = self._launch, self._mirror.folder.parent
        # Only our own folders, so that no setting, search path or program of the user's leaks in.
        environ = dict.fromkeys(
            ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA"), str(scratch)
        )
        environ |= {"PATH": "", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
        name, patience = self._engine.name, self._engine.patience
        self.server = LanguageServer(launch.command, str(scratch), environ, name, patience)
        workspace = {"uri": launch.workspace.as_uri(), "name": "tree"}
        hello = {
            "processId": os.getpid(),
            "rootUri": workspace["uri"],
            "workspaceFolders": [workspace],
            "capabilities": _CAPABILITIES,
            "initializationOptions": launch.options,
        }
        try:
            self.server.request("initialize", hello).result()
        except ToolFailure as error:
            self.close()
            raise ToolFailure(f"{self._engine.name} did not start") from error
        self.server.notify("initialized", {})

    @property
    def mirror_folder(self) -> Path:
        return self._mirror.folder

    @property
    def hung_on(self) -> Version | None:
        uri = (self.server.hung_on or {}).get("textDocument", {}).get("uri")
        return uri and self._mirror.version(unquote(uri.removeprefix(f"{self._root_uri}/")))

    def close(self) -> None:
        self.server.close()
        self._scratch.cleanup()

    def trim(self) -> None:
        """A server frees little of what it has inferred, so one that has grown is started anew."""
        used = self.server.resident_bytes()
        if self._screens and not self._needed_bytes:
            self._needed_bytes = used
        if self._needed_bytes and used > max(
            _MAX_SERVER_BYTES, self._needed_bytes * _ALLOWED_GROWTH
        ):
            latest = list(self._documents)[-1:]
            self.server.close()
            with contextlib.suppress(ToolFailure):
                self._start()
                self.screen(latest)

    def follow(self, truth: Truth) -> None:
        events = list(self._mirror.follow(truth.snapshot))
        if not events:
            return
        self._screens.clear()
        touched = {path for path, _ in events}
        removed = tuple(f"{path}/" for path, event in events if event == "deleted")
        idle = list(self._documents)[:-_MAX_IDLE_DOCUMENTS]
        for path in list(self._documents):
            file = truth.file(path) if path in touched else None
            if file and path not in idle:
                self._show(file.path, self._mirror.text(file.path))
            elif path in touched or path in idle or path.startswith(removed):
                del self._documents[path]
                self.server.notify("textDocument/didClose", {"textDocument": self._id(path)})
        changes = [{**self._id(path), "type": _WATCH_EVENTS[event]} for path, event in events]
        self.server.notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def screen(self, paths: Iterable[str]) -> None:
        """Start on these files, so that the analyser works while we do."""
        waiting = [path for path in paths if path not in self._screens]
        for path in waiting:
            self._open(path)
        documents = [{"textDocument": self._id(path)} for path in waiting]
        replies = self.server.request_all("textDocument/diagnostic", documents)
        self._screens.update(zip(waiting, replies, strict=True))

    def diagnostics(self, truth: Truth, file: File) -> list[Diagnostic]:
        if self._mirror.withholds(file.path):
            raise Unreadable(
                file.path, f"makes {self._engine.name} hang, so names were not checked"
            )
        self.screen([file.path])
        try:
            reply = self._wait(truth, self._screens[file.path])
        except RequestRefused:
            # A change to any document cancels the requests that were under way.
            del self._screens[file.path]
            self.screen([file.path])
            reply = self._wait(truth, self._screens[file.path])
        return [
            Diagnostic(suspicion, _span(file, item["range"]), item["message"])
            for item in reply.get("items", ())
            if (suspicion := self._engine.classify(item))
        ]

    def places(
        self, truth: Truth, method: str, file: File, positions: Sequence[Position], text: str = ""
    ) -> list[list[Place]]:
        """Ask for `definition` or `typeDefinition` at each position, in the file or in a variant
        of its text."""
        if self._mirror.withholds(file.path):
            return [[] for _ in positions]
        if text:
            self._show(file.path, unblinded(text))
        else:
            self._open(file.path)
        lines = text.split("\n") if text else file.lines
        questions = [
            {
                "textDocument": self._id(file.path),
                "position": {"line": line - 1, "character": _units(lines[line - 1][: column - 1])},
            }
            for line, column in positions
        ]
        try:
            return self._answers(truth, f"textDocument/{method}", questions)
        finally:
            if text:
                self._show(file.path, self._mirror.text(file.path))

    def _answers(self, truth: Truth, method: str, questions: Sequence[Any]) -> list[list[Place]]:
        replies = self.server.request_all(method, questions)
        answers = [list(map(self._place, self._wait(truth, reply) or ())) for reply in replies]
        # ty unpacks a bundled stub when an answer first names it. Answers computed at the same
        # moment leave that stub out, so they are asked for again.
        fresh = {place.path for found in answers for place in found if place.stdlib_twin}
        fresh -= self._unpacked
        self._unpacked |= fresh
        return self._answers(truth, method, questions) if fresh and len(answers) > 1 else answers

    def _open(self, path: str) -> None:
        if path not in self._documents:
            self._show(path, self._mirror.text(path))

    def _show(self, path: str, text: str) -> None:
        shown = self._documents.pop(path, None)
        self._documents[path] = text
        self._version += 1
        document = {**self._id(path), "version": self._version}
        if shown is None:
            document |= {"languageId": "python", "text": text}
            self.server.notify("textDocument/didOpen", {"textDocument": document})
        elif shown != text:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.server.notify("textDocument/didChange", change)

    def _id(self, path: str) -> dict[str, Any]:
        return {"uri": f"{self._root_uri}/{quote(path)}"}

    def _place(self, location: dict[str, Any]) -> Place:
        path = unquote(location["uri"].removeprefix("file://"), errors="surrogateescape")
        # pyright writes a Windows drive in lower case.
        path = re.sub(r"^/(\w:/)", lambda drive: drive[1].upper(), path)
        path = path.removeprefix(f"{self._mirror.folder.as_posix()}/")
        bundled = _BUNDLED_STUBS.match(path)
        twin = stdlib_stubs() + path[bundled.end() :] if bundled else None
        start, end = location["range"]["start"], location["range"]["end"]
        is_whole_file = start == {"line": 0, "character": 0} and (start == end or end["line"] > 0)
        return Place(path, start["line"] + 1, is_whole_file, twin)

    def _wait(self, truth: Truth, reply: Future[Any]) -> Any:
        try:
            return reply.result(truth.seconds_left())
        except TimeoutError:
            raise OutOfTime from None


class _Slot:
    """Holds an environment's analyser, which is replaced when it dies or its paths change."""

    def __init__(self) -> None:
        self.analyser: Analyser | None = None
        self.has_crashed = False
        # The files on which it hung, each with the check that found it so.
        self.hangs: dict[Version, Run] = {}

    def trim(self) -> None:
        if self.analyser:
            self.analyser.trim()

    def close(self) -> None:
        if self.analyser:
            self.analyser.close()
            self.has_crashed |= self.analyser.server.has_crashed
            self.analyser = None


def analyser(truth: Truth) -> Analyser:
    """The analyser, in step with this tree."""
    truth.whole()
    slot = truth.resources.get(Analyser, _Slot)
    if slot.analyser and (not slot.analyser.server.alive or slot.analyser.layout != _layout(truth)):
        if culprit := slot.analyser.hung_on:
            slot.hangs[culprit] = truth.run
        slot.close()
    if sum(run is truth.run for run in slot.hangs.values()) >= _MAX_HANGS:
        raise OutOfTime
    try:
        slot.analyser = slot.analyser or Analyser(truth, slot.has_crashed, slot.hangs)
        slot.analyser.follow(truth)
    except OSError as error:
        # A copy that was left half written would give wrong answers from now on.
        slot.close()
        raise ToolFailure(f"the analyser's files cannot be written: {error.strerror}") from error
    return slot.analyser


def _layout(truth: Truth) -> object:
    return truth.settings.engine, source_roots(truth), installed_roots(truth)


def _units(text: str) -> int:
    """The protocol counts UTF-16 code units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def _span(file: File, extent: dict[str, dict[str, int]]) -> Span:
    def position(point: dict[str, int]) -> Position:
        line = min(point["line"], len(file.lines) - 1)
        before = file.lines[line].encode("utf-16-le", "replace")[: point["character"] * 2]
        return line + 1, len(before.decode("utf-16-le", "ignore")) + 1

    return Span(file.path, *position(extent["start"]), *position(extent["end"]))
