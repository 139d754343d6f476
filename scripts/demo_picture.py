"""Writes docs/demo.svg, the README's picture, from what factlint says about the example project."""

import io
import os
import subprocess
import sys
from pathlib import Path

from demo import CHECK, edited_example
from rich.console import CONSOLE_SVG_FORMAT, Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

PICTURE = Path(__file__).parents[1] / "docs/demo.svg"
WIDTH = 116


def main() -> int | str:
    terminal = {**os.environ, "FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": str(WIDTH)}
    terminal.pop("NO_COLOR", None)
    with edited_example() as folder:
        done = subprocess.run(CHECK, cwd=folder, env=terminal, capture_output=True, text=True)
    if done.returncode != 1:
        return f"factlint should have exited 1, and exited {done.returncode}\n{done.stderr}"
    console = Console(file=io.StringIO(), record=True, width=WIDTH)
    console.print(Text.from_ansi(f"$ factlint check\n{done.stdout.rstrip()}"))
    picture = console.export_svg(title="factlint", theme=MONOKAI, code_format=_without_web_fonts())
    PICTURE.write_text(picture, encoding="utf-8", newline="\n")
    return 0


def _without_web_fonts() -> str:
    """An image may not load fonts, and a reader's browser should not be asked to."""
    start, end = CONSOLE_SVG_FORMAT.index("@font-face"), CONSOLE_SVG_FORMAT.index(".{unique_id}")
    return (CONSOLE_SVG_FORMAT[:start] + CONSOLE_SVG_FORMAT[end:]).replace("Fira Code, ", "")


if __name__ == "__main__":
    sys.exit(main())
