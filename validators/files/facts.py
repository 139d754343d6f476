"""The repository's files and folders that a Python file reads."""

from collections.abc import Iterator

from factlint.api import Fact, File, Truth, fact_source
from factlint.api.python import python_source

from .uses import READING, uses_in


@fact_source(files=["*.py"])
def files_read(file: File, truth: Truth) -> Iterator[Fact]:
    for use in uses_in(truth, python_source(file), READING):
        _, call = use.sites[0]
        path = next((path for path in use.value.candidates if path and truth.kind(path)), None)
        if path:
            yield Fact("path", path, f"is a {truth.kind(path)}", path, used_at=(call.lineno,))
