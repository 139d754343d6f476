"""What the Python examples of instruction files import from the project."""

import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Present, Span, Truth, validator
from factlint.api.history import while_it_stood
from factlint.api.instructions import INSTRUCTION_FILES
from factlint.api.python import lookup_dotted, lookup_module, removed_names

from .staleness import STALE_INSTRUCTION, fences, line_at

# Examples are often fragments, which Python's parser would refuse.
_IMPORT = re.compile(r"(?m)^[ \t]*from (\w[\w.]*) import (\([^)]*|.*)")


@validator(
    STALE_INSTRUCTION, files=INSTRUCTION_FILES, mentions=["import"], stranded_by=[removed_names]
)
def stale_examples(file: File, truth: Truth) -> Iterator[Finding]:
    """An example may import what its reader is to write, so only a name that has gone counts."""
    for dotted, span in _own_imports(truth, file):
        absent = lookup_dotted(truth, dotted, file.path)
        if isinstance(absent, Absent) and any(
            while_it_stood(truth, file.path, line_at(file, span), _is_defined, dotted, file.path)
        ):
            message = f"{absent.owner} has no {absent.name}"
            close = absent.closest
            yield STALE_INSTRUCTION.at(span, dotted, message, absent.evidence, close)


def _own_imports(truth: Truth, file: File) -> Iterator[tuple[str, Span]]:
    for fence in (fence for fence in fences(truth, file) if fence.language.startswith("py")):
        for found in _IMPORT.finditer(fence.text):
            module = lookup_module(truth, found[1].partition(".")[0], file.path)
            if isinstance(module, Present) and module.value.is_first_party:
                line = fence.line + fence.text.count("\n", 0, found.start())
                for name in re.findall(r"(?:^\(?|,)\s*(\w+)", re.sub("#.*", "", found[2])):
                    yield f"{found[1]}.{name}", file.find(name, line)


def _is_defined(truth: Truth, dotted: str, importer: str) -> bool:
    return isinstance(lookup_dotted(truth, dotted, importer), Present)
