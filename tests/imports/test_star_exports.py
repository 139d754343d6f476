"""`from x import *` brings what `__all__` lists, which is read without parsing the module."""

import pytest

DEFINED = "\ndef listed(): ...\ndef hidden(): ...\n"
USER = "from pkg import listed\nfrom pkg import hidden{}\n".format


def exporting(text):
    return {"pkg/__init__.py": "from .inner import *\n", "pkg/inner.py": text + DEFINED}


@pytest.mark.parametrize(
    "text",
    [
        '__all__ = ["listed"]',
        '"""See `__all__`."""\n# Keep __all__ sorted.\n__all__: list[str] = ("listed",)  # (one)',
        '__all__ = [\n    # not [these]\n\n"listed",\n]\n\n# A comment\n',
    ],
)
def test_a_name_that_is_left_out(project, text):
    project.edit({"app.py": USER("  # expect: unknown-import")}, exporting(text))


@pytest.mark.parametrize(
    "text",
    [
        '__all__ = ["listed"]\n__all__ += ["hidden"]',
        '__all__ = ["listed"]\nif True:\n    __all__.append("hidden")',
        '__all__ = ["listed"]; __all__.append("hidden")',
        'MORE = ["hidden"]\n__all__ = ["listed", *MORE]',
        'MORE = ["hidden"]\n__all__ = ["listed"] + MORE',
        'TEMPLATE = """\n__all__ = ["listed"]\nx = 1\n"""',
    ],
)
def test_a_list_that_is_not_the_whole_story(project, text):
    project.edit({"app.py": USER("")}, exporting(text))
