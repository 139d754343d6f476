"""What a file's place and name say about it. `purpose.py` also looks at its project."""

from __future__ import annotations

import functools
import re

# In the name of a copy that each user fills in: `.env.example`.
EXAMPLE_MARKS = ("example", "sample", "template", "dist")
# In the name of anything that a file is made from, by hand or by a tool: `app.conf.j2`.
TEMPLATE_MARKS = (*EXAMPLE_MARKS, "default", "tpl", "tmpl", "in", "j2")
_TEST = re.compile(
    r"(^|/)(_*tests?_*|testing|test[_-]?data|_*fixtures_*)/"
    r"|(^|/)(test_[^/]*|tests|conftest|[^/]*_test)\.py$"
)
_EXAMPLE_FOLDERS = r"examples?|samples?|docs?(_src)?"
_EXAMPLE = re.compile(rf"(^|/)({_EXAMPLE_FOLDERS})/")
_ASIDE = re.compile(
    rf"(^|/)({_EXAMPLE_FOLDERS}|\.\w+|scripts?|tools?|bench\w*)/|^(setup|noxfile)\.py"
)


@functools.lru_cache(maxsize=16384)
def is_test(path: str) -> bool:
    """A test, or data for one."""
    return bool(_TEST.search(path))


def is_sample(path: str) -> bool:
    """A test, an example or documentation, where names are often made up."""
    return is_test(path) or bool(_EXAMPLE.search(path))


def is_aside(path: str) -> bool:
    """Code that is run by hand, and that the application itself does not use."""
    return bool(_ASIDE.search(path))
