"""Undefined names, and Python that cannot be parsed."""

import pytest


def test_undefined_names(project):
    report = project.edit(
        {
            "star.py": "from os.path import *\njoin, zork  # expect: undefined-name\n",
            "filled.py": "globals().update(dict.fromkeys(input()))\nzork\n",
            "docs/conf.py": "tags.has('x')\n",
            "app.py": """
        import sys

        def total(prices):
            local = 1
            json.dumps(prices)  # expect: undefined-name
            return sum(price_list)  # expect: undefined-name

        def other():
            try:
                text = unicode
            except NameError:
                text = str
            if sys.version_info < (3,):
                text = basestring
            return text, local  # expect: undefined-name
        """,
        }
    )
    assert [f.suggestions[0] for f in report.findings[:2]] == ["import json", "prices"]


def test_a_syntax_error_is_a_finding_once(project):
    report = project.edit(
        before={"old.py": "def broken(:\n"},
        after={
            "old.py": "import os\ndef broken(:\n",
            "new.py": "x = 1\ndef broken(:  # expect: syntax-error\n    (]\n",
            "{{cookiecutter.name}}/app.py": "import {{ cookiecutter.name }}\n",
        },
    )
    assert "old.py" in [entry.path for entry in report.unchecked]


@pytest.mark.parametrize(
    "newer",
    [
        "type Pair[T] = tuple[T, T]",
        "def first[T: (int, str) = int](items: list[T]) -> T: ...",
        "class Box[\n    T,\n]: ...",
        'text = f"{"nested"} {os.sep}"',
        'text = t"{os.sep}"',
        "try: ...\nexcept KeyError, ValueError: ...",
    ],
)
def test_syntax_newer_than_our_own_interpreter(project, newer):
    project.python = None
    project.edit({"app.py": f"import os\n{newer}\nos.get_cwd()  # expect: unknown-attribute\n"})


def test_a_template_is_not_held_to_pythons_syntax(project):
    text = "def test_<name>(): ..."
    project.edit({"check.template.py": text, "check.py": f"{text}  # expect: syntax-error"})
