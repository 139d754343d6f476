"""Sharing definitions with an earlier version gives the very tree that a whole parse does."""

import ast
import random

import pytest

from factlint.truth.python.syntax.reparse import reparse

SOURCE = [
    '"""é"""',
    "import os",
    "",
    "@(",
    "    decorated",
    ")",
    "def odd(): pass;",
    "",
    "class Outer(Base):",
    "    size = 1",
    "",
    "    @property",
    "    @other",
    "    def first(self):",
    '        """Text',
    "def inside(): pass",
    '        """',
    "        return (1 +",
    "    2)",
    "",
    "    class Inner:",
    "        async def deep(self):",
    '            return "😀"',
    "",
    "    # A comment",
    "    def last(self):",
    "        return self.size",
    "",
    "if os:",
    "    def conditional(): ...",
    "",
    "class Tabs:",
    "\tdef one(self): return 1",
    "",
    "\tdef two(self): return 2",
    "",
    "def final():",
    "    return 3",
    "",
]
STRAY = [
    '"""',
    "if os:",
    "class New:",
    "    x = 1",
    "        y = 2",
    "@mark",
    "(",
    ")",
    "",
    "x = \\",
]


def edited(lines, choose):
    lines = lines.copy()
    for _ in range(choose.randint(1, 2)):
        at = choose.randrange(len(lines) + 1)
        lines[at : at + choose.randint(0, 1)] = choose.choices(
            STRAY + SOURCE, k=choose.randint(0, 1)
        )
    return lines


def described(tree):
    return ast.dump(tree, include_attributes=True)


@pytest.mark.parametrize("seed", range(3))
def test_any_edit(seed):
    choose, earlier, shared = random.Random(seed), ast.parse("\n".join(SOURCE)), 0
    before = described(earlier)
    for _ in range(700):
        lines = edited(SOURCE, choose)
        if tree := reparse(lines, earlier, SOURCE):
            assert described(tree) == described(ast.parse("\n".join(lines))), lines
            shared += 1
    assert shared > 150 and described(earlier) == before


def test_only_the_edited_method_is_parsed_again():
    earlier = ast.parse("\n".join(SOURCE))
    tree = reparse([line.replace("self.size", "self.width") for line in SOURCE], earlier, SOURCE)

    kept = {
        node.name
        for node in ast.walk(tree)
        if node in set(ast.walk(earlier)) and "name" in node._fields
    }
    assert kept == {"first", "Inner", "deep", "Tabs", "one", "two", "final"}


def test_an_empty_version_shares_nothing():
    assert reparse(SOURCE, ast.parse(""), [""]) is None
    assert reparse([""], ast.parse("\n".join(SOURCE)), SOURCE) is None
