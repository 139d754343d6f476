"""No file, however damaged, makes a reader or a validator fail.

FACTLINT_FUZZ_ROUNDS sets the length of a run.
"""

import ast
import copy
import os
import random
import re
import tomllib
from pathlib import Path

import pytest

from factlint.changes.change import Change
from factlint.engine.check import Options, check
from factlint.engine.workspace import Workspace
from support import sample

ROUNDS = int(os.environ.get("FACTLINT_FUZZ_ROUNDS", "20"))
CASES = sorted(Path(__file__).parents[1].glob("cases/*.toml"))
TOKENS = [
    *"\"'`[]{}()<>:=,.-*&!|#%$@\\/~?;\n\t ",
    *("", "..", "../..", "//", "${", "$(", "{{", "{%", "\\\n", "\n\n  ", "---\n", "<<", "- "),
    *("null", "true", "1", "-1", "[]", "{}", "[[]]", "[{}]", '""', "9" * 5000, "x" * 300),
    *("😀", "²", "İ", "\f", "\x85", "\u2028", "\x1b", "\\0", "\\u0000", "\\ud800", "http://["),
]
EXPRESSIONS = [
    *("None", "...", "-1", "''", "b''", "[]", "{}", "()", "{**x}", "[*x]", "x[1:]", "f()", "f(*x)"),
    *("f'{x}'", "lambda: x", "(x := x)", "[x for x in x]", "x if x else x", "x.y.z", "1e999"),
    *("'\\0'", "'\\ud800'", "'.'", "'..'", "'/'", "'a..b'", "':'", "'{'", "'%'", "'[('", "'²'"),
]


def with_text_damaged(text, choose):
    for _ in range(choose.randint(1, 3)):
        unit = choose.choice([r".*\n?", r"\w+|\W", r"\S+|\s+", r".*?[:=-] |.+|\n", r"(?s)."])
        parts = re.findall(unit, text) or [""]
        at = choose.randrange(len(parts))
        token = choose.choice(TOKENS)
        replacement = choose.choice([token, parts[at] + token, "", choose.choice(parts), None])
        parts[at:] = [] if replacement is None else [replacement, *parts[at + 1 :]]
        text = "".join(parts)
    return text


def with_code_damaged(text, choose):
    """Python that still parses, as a rule, in shapes that nobody would write."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return text
    expressions = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
    holders = [(node, *field) for node in ast.walk(tree) for field in ast.iter_fields(node)]
    for node, name, value in choose.sample(holders, len(holders) // 12):
        other = ast.parse(choose.choice(EXPRESSIONS), mode="eval").body
        other = copy.deepcopy(choose.choice([other, choose.choice(expressions or [other])]))
        if isinstance(value, ast.expr) and not _is_fixed(node, value):
            setattr(node, name, other)
        elif name in ("args", "elts", "keywords", "bases") and isinstance(value, list) and value:
            at = choose.randrange(len(value))
            is_free = isinstance(value[at], ast.expr) and not _is_fixed(node, value[at])
            value[at : at + 1] = [other] if is_free and choose.random() < 0.6 else []
    try:
        return ast.unparse(tree)
    except ValueError:
        return text


def _is_fixed(holder, expression):
    is_target = isinstance(getattr(expression, "ctx", None), ast.Store | ast.Del)
    return is_target or isinstance(holder, ast.FormattedValue | ast.pattern)


def damaged_reports(root, python, texts, seed, rounds):
    """Each report is of a few damaged files, as a change to the sound ones."""
    choose = random.Random(seed)
    with Workspace(root) as workspace:
        sound = workspace.working_tree()
        for _ in range(rounds):
            damaged = {}
            for path in choose.sample(sorted(texts), len(texts) // 3 + 1):
                is_code = path.endswith(".py") and choose.random() < 0.8
                damage = with_code_damaged if is_code else with_text_damaged
                damaged[path] = damage(texts[path], choose)
            hold = workspace.repository.holding
            tree = sound.updated({path: hold(text.encode()) for path, text in damaged.items()})
            yield damaged, check(workspace, Change(tree, (sound,)), Options(python=str(python)))


def survives(project, texts, seed, rounds):
    project.commit({path: text.encode() for path, text in texts.items()})
    findings = 0
    for damaged, report in damaged_reports(project.root, project.python, texts, seed, rounds):
        assert not report.failures, f"{damaged}\n{report.failures[0]}"
        for span in (finding.span for finding in report.findings):
            lines = (texts | damaged)[span.path].split("\n")
            assert 1 <= span.line <= span.end_line <= len(lines), damaged
            assert 1 <= span.column <= len(lines[span.line - 1]) + 1, damaged
        findings += len(report.findings)
    return findings


def test_every_kind_of_file(project):
    assert survives(project, sample.FILES, 0, ROUNDS)


@pytest.mark.parametrize("seed", range(2))
def test_the_cases_mixed_together(project, seed):
    texts = {}
    for path in CASES[seed::2]:
        case = tomllib.loads(path.read_text(encoding="utf-8"))
        texts |= case["before"] | case["after"]
    assert survives(project, texts, seed, ROUNDS // 4)
