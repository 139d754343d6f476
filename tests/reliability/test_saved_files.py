"""Files as people save, name and link them give the result that a clean file gives."""

import os

import pytest

from support import sample
from support.cli import FAULT, SOUND
from support.project import Project

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such names or links")
SAVED = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no-last-newline": lambda text: text.rstrip().encode(),
}


def places(report):
    return [f"{f.span.path}:{f.span.line}:{f.span.column}" for f in report.findings]


@pytest.mark.parametrize("form", SAVED)
def test_every_kind_of_file_gives_the_same_findings(project, form):
    project.write({path: SAVED[form](text) for path, text in sample.FILES.items()})
    report = project.report()

    assert sample.faults(report) == sample.FAULTS
    assert report.unchecked == ()


def test_saving_in_another_form_introduces_nothing(project):
    project.commit({path: SAVED["plain"](text) for path, text in sample.FILES.items()})
    project.write({path: SAVED["windows"](text) for path, text in sample.FILES.items()})
    assert project.report().findings == ()


def test_line_ends_that_git_converts(project):
    project.git("config", "core.autocrlf", "true")
    old = FAULT.replace("\n", "\r\n")
    project.commit({"old.py": old.encode(), "a.py": old.encode()})
    project.write({"old.py": old.encode(), "a.py": f"{old}json.stringify(1)\r\n".encode()})
    assert places(project.report()) == ["a.py:4:6"]


@pytest.mark.parametrize("engine", ["ty", "pyright"])
def test_coding_cookies_and_characters_that_look_like_line_ends(project, engine):
    code = "# coding: {}\nimport json\nx = '{}', json.parse, unbound\n".format
    project.write(
        {
            "factlint.toml": f'engine = "{engine}"',
            "breaks.py": code("utf-8", "\f\u2028").encode(),
            "emoji.py": code("utf-8", "😀😀").encode(),
            "japanese.py": code("shift_jis", "表示").encode("shift_jis"),
            "latin.py": code("latin-1", "é\x85").encode("latin-1"),
            "mac.py": code("utf-8", "ab").replace("\n", "\r").encode(),
        }
    )
    names = ("breaks", "emoji", "japanese", "latin", "mac")
    assert places(project.report()) == [f"{name}.py:3:{at}" for name in names for at in (16, 23)]


def test_a_file_in_another_encoding_is_named_and_accuses_nobody(project):
    files = {
        "wide.py": "def one(): ...\n".encode("utf-16"),
        "latin.py": "def one(): 'é'\n".encode("latin-1"),
        "cookie.py": b"# coding: nonesuch\ndef one(): ...\n",
        "not_text.py": b"# coding: hex\ndef one(): ...\n",
        "app.json": '{"one": 1}'.encode("utf-16"),
    }
    uses = "import json, wide, latin, cookie\nwide.one, latin.one, cookie.one\n"
    report = project.edit({**files, "a.py": uses + "json.load(open('app.json'))['one']\n"})

    reasons = {entry.path: entry.reason for entry in report.unchecked}
    assert files.keys() <= reasons.keys()
    assert "UTF-16" in reasons["wide.py"] and "UTF-8" in reasons["latin.py"]


@posix_only
@pytest.mark.parametrize("engine", ["ty", "pyright"])
def test_odd_names(tmp_path, packages, engine):
    project = Project(tmp_path / "my [new] prøject #1 %20", packages)
    names = ["a b", "-dash", "ünï/文件", "😀", "q\"uo'te", "a%20b#c?d", "[x]*", "tab\tx", "n\nl"]
    names += [":(top)x", "$(x)", ".hidden/x", "dist/x", "x" * 240]
    code = "from lib import Thing\n\nThing().two()  # expect: unknown-attribute\n"
    before = {"factlint.toml": f'engine = "{engine}"', "lib.py": "class Thing:\n    one = 1\n"}
    project.edit({f"{name}.py": code for name in names}, before)


@posix_only
def test_links_are_followed_inside_the_repository_only(project, tmp_path):
    outside = tmp_path / "outside"
    project.write({outside / "theirs.py": FAULT, outside / "app.json": '{"hunter2": 1}'})
    links = {
        "ping": "pong",
        "pong": "ping",
        "pkg/up": "..",
        "far": outside,
        "far.py": "../outside/theirs.py",
        "far.json": outside / "app.json",
        "endless.py": "/dev/zero",
        "near.py": "pkg/real.py",
        "alias": "pkg",
    }
    project.write({"pkg/real.py": f"{SOUND}def one(): return json.dumps(1).upper()\n"})
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    os.mkfifo(project.root / "pipe.py")
    code = """
        import json
        import alias.real, far, near
        from near import one
        from near import two  # expect: unknown-import
        from alias.real import three  # expect: unknown-import
        far.anything, near.one(), alias.real.one()
        json.load(open("far.json"))["hunter"], open("far/theirs.py"), open("ping/x.txt")
        open("pkg/up/pkg/up/pkg/real.py")
        open("pkg/up/pkg/gone.csv")  # expect: missing-path
    """
    report = project.edit({"a.py": code})
    project.git("rm", "-rq", "--cached", ".")
    project.git("commit", "-qm", "untrack")

    assert places(project.report()) == places(report)
    assert "hunter2" not in repr(report)


@pytest.mark.parametrize("cloned", [True, False])
def test_a_submodule_is_neither_checked_nor_taken_for_empty(project, tmp_path, cloned):
    other = Project(tmp_path / "other")
    other.commit({"__init__.py": "", "api.py": FAULT, "data.csv": "1", "run.sh": "true"})
    project.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", other.root, "vendor")
    project.commit()
    if not cloned:
        project.git("submodule", "-q", "deinit", "vendor")
    project.edit(
        {
            "a.py": """
                from pathlib import Path
                from vendor import api
                from vendor.api import json
                open("vendor/data.csv"), api.json
                open(Path(__file__).parent / "data/prices.csv")  # expect: missing-path
            """,
            "Makefile": "all: vendor/data.csv\n\tsh vendor/run.sh\n\tmake -C vendor build\n",
            "README.md": "[API](vendor/api.py)\n",
        }
    )


NEW_SYNTAX = """
    import json
    from collections.abc import Callable

    type Pair[T] = tuple[T, T]
    type Name = str


    class Box[T: (int, str), *Rest, **Given = ...]:
        type Inner = list[T]

        def get[U](self, other: U, make: Callable[Given, T], *rest: *Rest) -> Pair[T]:
            kind: U = other
            return T, U, Given.args, kind, self.Inner, Pair.__value__, Name.__name__


    def first[json](value: json) -> json:
        return value


    try:
        text = f"{ {"a": 1}["a"] }", t"{first}"
    except ValueError, TypeError:
        json.parse("1")  # expect: unknown-attribute
    Box().put()  # expect: unknown-attribute
    first(1, strict=True)  # expect: unknown-keyword
    print(Elsewhere)  # expect: undefined-name
"""


def environment_of(folder, version):
    (folder / f"lib/python{version}/site-packages").mkdir(parents=True)
    (folder / "pyvenv.cfg").write_text(f"version = {version}.0\n")
    return folder


@pytest.mark.parametrize("newest", [True, False], ids=["3.14", "3.13"])
def test_syntax_of_any_version_whichever_python_runs_factlint(project, tmp_path, newest):
    project.python = environment_of(tmp_path / "env", "3.14" if newest else "3.13")
    older = NEW_SYNTAX.replace('t"{', 'f"{').replace("ValueError, TypeError", "ValueError")
    user = """
        from modern import Box, Name, Pair
        from modern import Triple  # expect: unknown-import
        from modern import T  # expect: unknown-import
        import modern
        Box.Inner, modern.Pair[int], Name.__value__
    """
    report = project.edit({"modern.py": NEW_SYNTAX if newest else older, "user.py": user})
    assert report.unchecked == ()


def test_removing_a_type_alias_strands_its_users(project, tmp_path):
    project.python = environment_of(tmp_path / "env", "3.12")
    user = "from kinds import Name\nfrom kinds import Pair  # expect: unknown-import\n"
    before = {"kinds.py": "type Name = str\ntype Pair[T] = tuple[T, T]\n", "user.py": user}
    project.edit({"kinds.py": "type Name = str\n"}, before)


def test_syntax_that_the_project_cannot_run_is_a_finding(project, tmp_path):
    project.python = environment_of(tmp_path / "env", "3.11")
    project.edit(
        {
            "shop/__init__.py": "type Name = str  # expect: syntax-error\n",
            "broken.py": "x = 1\ndef f(:  # expect: syntax-error\n",
            "was_broken.py": "x = 1\ndef f(:\n",
        },
        {"broken.py": "x = 1\n", "was_broken.py": "def f(:\n"},
    )
