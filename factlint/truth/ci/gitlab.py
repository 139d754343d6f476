"""GitLab pipelines: their files, jobs, variables and Pythons."""

from __future__ import annotations

import fnmatch
from dataclasses import dataclass, field

from factlint.errors import Unreadable
from factlint.truth.containers.dockerfile import expand, image_python
from factlint.truth.data.documents import documents
from factlint.truth.data.node import Node
from factlint.truth.data.references import snippet_of, snippets
from factlint.truth.file import File
from factlint.truth.snippet import Snippet
from factlint.truth.tree import Tree, fact, join

GITLAB_ROOT = ".gitlab-ci.yml"
GITLAB_FILES = tuple(
    f"{stem}.{suffix}"
    for stem in ("*gitlab-ci*", ".gitlab/*", ".gitlab-ci/*", "ci/*", ".ci/*")
    for suffix in ("yml", "yaml")
)
_DEFAULTS = ("after_script", "before_script", "cache", "default", "image", "services")
_NOT_JOBS = (*_DEFAULTS, "include", "spec", "stages", "variables", "workflow")


@dataclass
class Pipeline:
    roots: dict[str, Node] = field(default_factory=dict)
    # It includes files from outside the repository, which can define anything.
    is_open: bool = False

    def definitions(self, name: str) -> list[Node]:
        """A top-level key's values, in every file that has it."""
        return [node for root in self.roots.values() if (node := root.get(name))]

    @property
    def job_names(self) -> tuple[str, ...]:
        return tuple(key.text for root in self.roots.values() for key, _ in jobs_of(root))

    def lineage(self, name: str) -> list[Node]:
        """A job and all that it extends, the one whose settings win first."""
        names = [name]
        for current in names:
            parents = [p.text for job in self.definitions(current) for p in job.strings("extends")]
            names += [parent for parent in reversed(parents) if parent not in names]
        return [job for name in names for job in self.definitions(name)]

    def setting(self, name: str, key: str) -> Node | None:
        """A job's setting: its own, an inherited one, or the pipeline's default."""
        scopes = [*self.lineage(name), *self.definitions("default"), *self.roots.values()]
        return next((node for scope in scopes if (node := scope.get(key))), None)

    def variables(self, name: str) -> dict[str, str]:
        scopes = reversed([*self.lineage(name), *self.roots.values()])
        pairs = (pair for scope in scopes for pair in scope.pairs("variables"))
        return {key.text: value.text or value.text_at("value") for key, value in pairs}

    def pythons(self, name: str) -> list[Snippet]:
        """Each version, such as `3.12`, of a job's image, where it is written."""
        image = self.setting(name, "image")
        images = [*snippets(image), *snippets(image, "name")] if image else []
        matrix = self.setting(name, "parallel")
        for image_name in images:
            for key in image_name.find_all(r"python:\$\{?(\w+)"):
                if matrix and (values := matrix.strings("matrix", "*", key.text)):
                    return [v for node in values for v in snippet_of(node).find_all(r"^\d\.\d+")]
        found = (image_python(expand(image, self.variables(name))) for image in images)
        return [version for version in found if version]


def configuration(file: File) -> Node:
    """A file's last document; a first one only declares its inputs."""
    return [Node(file, "mapping", 0, 0), *documents(file, "yaml")][-1]


def jobs_of(root: Node) -> list[tuple[Node, Node]]:
    """Names and definitions, hidden jobs too."""
    return [(key, job) for key, job in root.pairs() if key.text not in _NOT_JOBS]


def local_includes(root: Node) -> list[Snippet]:
    named = [*snippets(root, "include"), *snippets(root, "include", "local")]
    named += snippets(root, "include", "*", "local")
    return [word.cut(word.text.startswith("/")) for word in named if "://" not in word.text]


@fact
def read_pipeline(tree: Tree, path: str = GITLAB_ROOT) -> Pipeline:
    pipeline = Pipeline()
    paths = [path]
    for current in paths:
        try:
            root = configuration(file) if (file := tree.file(current)) else None
        except Unreadable:
            root = None
        if root is None:
            pipeline.is_open = True
            continue
        pipeline.roots[current] = root
        includes, local = root.get("include"), local_includes(root)
        pipeline.is_open |= bool(includes and len(local) < (len(includes.items) or 1))
        for pattern in (join(word.text) for word in local):
            glob = pattern.replace("**/", "")
            found = fnmatch.filter(tree.paths(glob), glob)
            paths += [match for match in found or [pattern] if match not in paths]
    return pipeline


def pipeline_variables(root: Node) -> list[Snippet]:
    """The names under every `variables` and in every matrix."""
    tables = [node for path, node in root.walk() if path[-1:] == ("variables",)]
    tables += root.select("*", "parallel", "matrix", "*")
    return [snippet_of(key) for table in tables for key, _ in table.pairs()]
