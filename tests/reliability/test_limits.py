"""Input past a limit is refused by name, and none takes unbounded time or memory."""

import json
import subprocess
import sys

import pytest

from support import sample
from support.cli import FAULT, refusal
from support.project import FACTLINT

resource = pytest.importorskip("resource")
# Several times what a run takes, and a small part of what any of these files would take unchecked.
CPU_SECONDS = 60
MEMORY_BYTES = 1024**3
DEEP = 100_000
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
REFUSED = {
    "binary.py": (b"\x7fELF\0\1" * 100, "is binary"),
    "huge.json": (b"[" + b"1," * 5_000_000 + b"1]", "limit of 8 MB"),
    "long.py": ("x = 1\n" * 400_000, "limit of 2,000,000 characters"),
    "long.md": ("[a](b) " * 150_000, "limit of 1,000,000 characters"),
    "deep.py": ("x = " + "[" * DEEP + "]" * DEEP, "nested"),
    "chain.py": ("x = 1" + " + 1" * DEEP, "nested"),
    "ladder.py": ("x = (1\n" + " + 1\n" * DEEP + ")", "nested"),
    "deep.json": ("[" * DEEP + "]" * DEEP, "nested"),
    "deep.yaml": ("a: " + "{a: " * DEEP + "}" * DEEP, "nested"),
    "deep.toml": ("a = " + "[" * DEEP + "]" * DEEP, "nested"),
    "dotted.toml": ("a" + ".a" * DEEP + " = 1", "nested"),
    "deep.sh": ("echo " + "$(echo " * DEEP + ")" * DEEP, "nested"),
    "compose.yaml": (BOMB, "aliases that expand"),
    "pyproject.toml": ("a = " + "9" * 5000, "number that is too long"),
}
LONG = 100_000
# What generated, minified and pasted text looks like.
STRETCHED = {
    "blank-lines": lambda text: text + "\n" * LONG,
    "spaces": lambda text: text.replace("é😀", "é" + " " * LONG + "é", 1) + " " * LONG,
    "one-word": lambda text: text.replace("é😀", "aB" * (LONG // 2), 1) + "a" * LONG,
}


def _cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


def capped_check(project):
    command = [FACTLINT, "check", "--format", "json", "--python", project.python]
    done = subprocess.run(command, cwd=project.root, capture_output=True, preexec_fn=_cap)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def places(report):
    return [f"{found['path']}:{found['line']}" for found in report["findings"]]


def test_each_is_refused_by_name_and_the_rest_is_checked(project):
    project.write({name: content for name, (content, _) in REFUSED.items()})
    project.write(
        {"a.py": f"{FAULT}import binary, long, deep, ladder\nbinary.x, long.y, deep.z, ladder.x\n"}
    )
    with open(project.root / "disk-image.py", "wb") as sparse:
        sparse.truncate(8 * MEMORY_BYTES)
    report = capped_check(project)

    reasons = {entry["path"]: entry["reason"] for entry in report["unchecked"]}
    missed = {name for name, (_, cause) in REFUSED.items() if cause not in reasons.get(name, "")}
    assert not missed, reasons
    assert "limit of 8 MB" in reasons["disk-image.py"]
    assert places(report) == ["a.py:3"]


@pytest.mark.parametrize("form", STRETCHED)
def test_long_runs_of_one_thing(project, form):
    project.write({path: STRETCHED[form](text).encode() for path, text in sample.FILES.items()})
    found = {found["path"] for found in capped_check(project)["findings"]}
    assert {"Makefile", "README.md", "shop/orders.py", "scripts/release.sh"} <= found


def test_definitions_that_double_at_each_step(project):
    def doubling(line):
        return "".join(line.format(new=f"v{n + 1}", old=f"v{n}") + "\n" for n in range(60))

    steps = "          pip install  python  uv  a b c\n" * 40 + "          echo $done\n"
    jobs = doubling(".{new}: {{extends: [.{old}, .{old}]}}")
    scripts = doubling(
        ".s{new}: {{script: [!reference [.s{old}, script], !reference [.s{old}, script]]}}"
    )
    project.write(
        {
            "Makefile": "v0 = x\n" + doubling("{new} = $({old})$({old})") + "a:\n\tsh $(v60)\n",
            "justfile": "v0 := 'x'\n" + doubling("{new} := {old} + {old}") + "a:\n  sh {{v60}}\n",
            "run.sh": "v0=x\n" + doubling("{new}=${old}${old}") + "sh $v60\n",
            "calls.sh": "v0() { :; }\n" + doubling("{new}() {{ {old}; {old}; }}") + "v60\n",
            "Dockerfile": "FROM x\nENV v0=x\n"
            + doubling("ENV {new}=${old}${old}")
            + "COPY $v60 .\n",
            ".env": "v0=x\n" + doubling("{new}=${{{old}}}${{{old}}}"),
            "tox.ini": "[v0]\nc = x\n"
            + doubling("[{new}]\nc = {{[{old}]c}}{{[{old}]c}}")
            + "[testenv]\ncommands = {[v60]c}\n",
            ".gitlab-ci.yml": f".v0: {{}}\n.sv0: {{script: [ls]}}\n{jobs}{scripts}"
            "a: {extends: [.v60, .sv60]}\n",
            ".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    runs-on: windows-latest\n"
            f"    steps:\n      - run: |\n{steps}",
            "paths.py": "v0 = 'x'\n" + doubling("{new} = {old} + {old}") + "open(v60)\n",
            "setup.py": "from setuptools import setup\nv0 = ['six']\n"
            + doubling("{new} = {old} + {old}")
            + "setup(install_requires=v60)\n",
            "names.py": "v0 = ['v0']\n" + doubling("{new} = {old} + {old}") + "__all__ = v60\n",
            "a.py": FAULT,
        }
    )
    assert "a.py:3" in places(capped_check(project))


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ('"track($$$, $$$, $$$, $$$, $$$)"', "more than 4 of $$$"),
        (f'"track({"1, " * 700})"', "limit of 2,000 characters"),
        (
            '{ pattern = "track($A)", has = { stopBy = "end", kind = "call", '
            'inside = { stopBy = "end", kind = "call" } } }',
            "one stopBy search inside another",
        ),
    ],
    ids=["ellipses", "length", "searches"],
)
def test_a_runaway_pattern_is_refused(project, pattern, cause):
    pack = f'format = 1\nname = "team"\n[rules.slow]\npattern = {pattern}\nreason = "No."\n'
    project.write({"factlint.toml": 'packs = ["team.toml"]', "team.toml": pack})
    project.write({"a.py": f"track = print\ntrack({'1, ' * 2000})\n"})
    done = project.run("check")
    assert done.returncode in (1, 2) and cause in done.stdout + done.stderr


def test_settings_that_are_nested_too_deeply(project):
    project.write({"factlint.toml": REFUSED["deep.toml"][0]})
    assert "factlint.toml is not valid TOML" in refusal(project, "check")
