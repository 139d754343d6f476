"""Small reproductions of real faults (p-*) and of other checkers' false alarms (n-*).

They are model-written and model-labelled.
"""

import tomllib
from pathlib import Path

import pytest

CASES = sorted(Path(__file__).with_name("cases").glob("*.toml"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(project, path):
    case = tomllib.loads(path.read_text())
    project.commit({name: text.encode() for name, text in case["before"].items()})
    project.write(dict.fromkeys(case.get("delete", ())))
    project.write({name: text.encode() for name, text in case["after"].items()})

    errors = project.report().errors

    expected = case.get("expect", [])
    assert [(e.span.path, e.span.line) for e in errors] == [
        (e["file"], e["line"]) for e in expected
    ]
    for error, wanted in zip(errors, expected, strict=True):
        assert wanted["mentions"] in error.claim + error.message
