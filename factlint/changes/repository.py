"""Takes snapshots of a repository: a commit, the index, or the working tree."""

from __future__ import annotations

import functools
import os
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path

from factlint.changes.git import Git
from factlint.changes.history import History
from factlint.changes.snapshot import MAX_FILE_BYTES, Entry, Listing, Snapshot, blob_id
from factlint.errors import UsageError

# Uncommitted content is held in memory up to this total; the rest is read when it is needed.
_MAX_HELD_BYTES = 128 * 1024 * 1024
NEVER_SOURCE = ("node_modules/", "__pycache__/", "site-packages/")
_ENVIRONMENT_MARKERS = ("/pyvenv.cfg", "/conda-meta/history")


class Repository:
    def __init__(self, folder: Path) -> None:
        self.git = Git(folder)
        self.root = self.git.root
        self.history = History(self.git)
        self._listing = functools.lru_cache(maxsize=3)(functools.partial(Listing, self.git))

    def commit(self, commit: str | None) -> Snapshot:
        """The snapshot of a commit id; of None, an empty one."""
        return Snapshot(self._listing(commit))

    def head(self) -> Snapshot:
        return self.commit(self.git.commit("HEAD"))

    def index(self, index_file: str | None = None) -> Snapshot:
        """What a commit would hold. `git commit -a` stages into an index file of its own."""
        environ = {"GIT_INDEX_FILE": index_file} if index_file else {}
        staged, flags = self._index(environ)
        if conflicted := [path for path, flag in flags.items() if flag == "M"]:
            raise UsageError(f"{conflicted[0]} has an unresolved conflict; resolve and add it")
        # `git add --intent-to-add` lists a file as empty, and leaves it out of the commit.
        nothing = Entry("file", blob_id(b"", self.git.hash_name))
        if empty := {path for path, entry in staged.overlay.items() if entry == nothing}:
            changed = self.git.records(
                "diff",
                "--cached",
                "--name-only",
                "--diff-filter=d",
                "--no-renames",
                environ=environ,
            )
            return staged.updated(dict.fromkeys(empty.difference(changed)))
        return staged

    def working_tree(self) -> Snapshot:
        """Tracked files and untracked ones that git does not ignore, as they are on disk."""
        staged, flags = self._index({})
        modified = self.git.modified()
        # Git does not look at these. One that is absent is outside a sparse checkout.
        unwatched = [path for path in flags if os.path.lexists(f"{self.root}/{path}")]
        return staged.updated(self.on_disk({*modified, *unwatched, *self.untracked()}))

    def _index(self, environ: Mapping[str, str]) -> tuple[Snapshot, dict[str, str]]:
        """Its entries, and the `ls-files -v` flag of each one that is not ordinary."""
        listing = self.head().listing
        entries: dict[str, Entry | None] = dict.fromkeys(listing.entries)
        flags = {}
        for record in self.git.records("ls-files", "--stage", "-v", environ=environ):
            header, _, path = record.partition("\t")
            flag, mode, object_id, _ = header.split()
            entries[path] = Entry.stored(mode, object_id)
            if flag != "H":
                flags[path] = flag
        return Snapshot(listing, entries), flags

    def untracked(self, *within: str) -> list[str]:
        """Untracked files that git does not ignore, less any installed packages."""
        excluded = [f"--exclude={pattern}" for pattern in NEVER_SOURCE]
        limits = [f":(literal){path}" for path in within]
        paths = self.git.records(
            "ls-files", "--others", "--exclude-standard", *excluded, "--", *limits
        )
        environments = tuple(
            path.removesuffix(marker) + "/"
            for path in paths
            for marker in _ENVIRONMENT_MARKERS
            if path.endswith(marker)
        )
        return [path.rstrip("/") for path in paths if not path.startswith(environments)]

    def on_disk(self, paths: Iterable[str]) -> dict[str, Entry | None]:
        entries: dict[str, Entry | None] = {}
        room = _MAX_HELD_BYTES
        for path in sorted(paths, key=lambda path: not path.endswith(".py")):
            entries[path] = entry = self._entry(self.root / path, min(room, MAX_FILE_BYTES))
            room -= len(entry.data or b"") if entry else 0
        return entries

    def _entry(self, path: Path, room: int) -> Entry | None:
        try:
            status = path.lstat()
        except OSError:
            return None
        if stat.S_ISDIR(status.st_mode):
            return Entry("submodule", "~") if (path / ".git").exists() else None
        if stat.S_ISLNK(status.st_mode):
            target = os.fsencode(os.readlink(path))
            return Entry("link", blob_id(target, self.git.hash_name), target)
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size <= room and os.access(path, os.R_OK):
            try:
                data = path.read_bytes()
            except FileNotFoundError:
                return None
            if b"\0" not in data[:8000]:
                return self.holding(data)
        return Entry("file", f"~{status.st_size}:{status.st_mtime_ns}")

    def holding(self, data: bytes) -> Entry:
        """The entry of a file with this content."""
        return Entry("file", blob_id(data, self.git.hash_name), data)

    def state_files(self) -> list[str]:
        """Git's own files, a change in which can change the working tree's snapshot."""
        own, common = self.git.git_dir, self.git.common_dir
        ref = self.git.ask("symbolic-ref", "-q", "HEAD") or "HEAD"
        files = [own / name for name in ("HEAD", "index", "reftable/tables.list")]
        files += [common / name for name in (ref, "packed-refs", "config", "reftable/tables.list")]
        return list(dict.fromkeys(map(str, [*files, *self.local_excludes])))

    def branch(self) -> str | None:
        """The branch that is checked out or being rebased; None for any other detached HEAD."""
        names = (self.git.git_dir / f"rebase-{kind}/head-name" for kind in ("merge", "apply"))
        rebased = (os.fsdecode(name.read_bytes()).strip() for name in names if name.exists())
        ref = self.git.ask("symbolic-ref", "-q", "HEAD") or next(rebased, "")
        return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None

    def merging(self) -> list[str]:
        """The other parents of the merge in progress."""
        marker = self.git.git_dir / "MERGE_HEAD"
        return marker.read_text("ascii").split() if marker.exists() else []

    @functools.cached_property
    def local_excludes(self) -> list[Path]:
        """The ignore files that are not in the tree, lowest precedence first."""
        config_home = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        own = self.git.ask("config", "--path", "core.excludesFile")
        return [Path(own or Path(config_home, "git/ignore")), self.git.common_dir / "info/exclude"]
