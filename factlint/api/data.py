"""YAML, TOML, JSON and INI files, as trees of nodes that know where they are written."""

from factlint.truth.data.documents import (
    DATA_FILES,
    Format,
    document,
    document_at,
    documents,
    format_of,
)
from factlint.truth.data.json import check_plain_json
from factlint.truth.data.node import Malformed, Node

__all__ = [
    "DATA_FILES",
    "Format",
    "Malformed",
    "Node",
    "check_plain_json",
    "document",
    "document_at",
    "documents",
    "format_of",
]
