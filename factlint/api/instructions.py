"""Markdown, and the files that instruct coding agents."""

from factlint.truth.instructions import (
    INSTRUCTION_FILES,
    expand_braces,
    governed_folder,
    is_instruction_file,
    is_second_name,
)
from factlint.truth.markdown import MARKDOWN_FILES, Fence, Passage, Piece, markdown

__all__ = [
    "INSTRUCTION_FILES",
    "MARKDOWN_FILES",
    "Fence",
    "Passage",
    "Piece",
    "expand_braces",
    "governed_folder",
    "is_instruction_file",
    "is_second_name",
    "markdown",
]
