"""The entry point. A hook must start in a few milliseconds, so it bypasses the command line."""

import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and arguments[1:] not in (["-h"], ["--help"]):
        from factlint.service.client import run_hook

        run_hook(" ".join(arguments[1:]))

    from factlint.cli.main import run

    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())
