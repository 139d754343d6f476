"""Classes that configuration files name: for logging, and for Hydra."""

from __future__ import annotations

from collections.abc import Iterator

from factlint.api import File, Finding, Truth, Unchecked, Unreadable, validator
from factlint.api.data import DATA_FILES, Node, document
from factlint.api.python import removed_names

from .references import check_reference
from .rules import UNKNOWN_REFERENCE


@validator(
    UNKNOWN_REFERENCE,
    files=DATA_FILES,
    mentions=["_target_", "handlers"],
    stranded_by=[removed_names],
)
def unknown_configured_classes(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    if "_target_" not in file.text and "logg" not in file.text:
        return
    try:
        root = document(file)
    except Unreadable:
        return
    for _, node in root.walk():
        for name in (*node.strings("_target_"), *_logging_classes(node)):
            if "." in name.text:
                yield from check_reference(truth, name.span_of(), name.text)
    if root.get("loggers", "keys"):
        yield from _file_config(truth, root)


def _logging_classes(node: Node) -> Iterator[Node]:
    """The dictionary that `logging.config.dictConfig` takes."""
    if node.text_at("version") == "1" and node.get("handlers"):
        for section in ("handlers", "formatters", "filters"):
            yield from (*node.strings(section, "*", "class"), *node.strings(section, "*", "()"))


def _file_config(truth: Truth, root: Node) -> Iterator[Finding | Unchecked]:
    """`logging.config.fileConfig` looks a handler's class up in `logging` first."""
    for section, settings in root.pairs():
        if not section.text.startswith("handler_"):
            continue
        for name in settings.strings("class"):
            is_standard = "." not in name.text or name.text.startswith("handlers.")
            text = f"logging.{name.text}" if is_standard else name.text
            yield from check_reference(truth, name.span_of(), text)
