"""Writes docs/rules.md from the built-in validators. With --check, fails if it is out of date."""

import argparse
import sys
from pathlib import Path

from factlint.formats.manual import rules_page
from factlint.plugins import load_plugins

PAGE = Path(__file__).parents[1] / "docs/rules.md"


def main() -> int | str:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    plugins = load_plugins()
    if plugins.broken:
        return "\n".join(trace for _, trace in plugins.broken)
    page = rules_page(plugins.rules.values())
    if not check:
        PAGE.write_text(page, encoding="utf-8", newline="\n")
    elif not PAGE.exists() or PAGE.read_text(encoding="utf-8") != page:
        return "docs/rules.md is out of date; run `make docs`"
    return 0


if __name__ == "__main__":
    sys.exit(main())
