import pytest

RULES = ("unknown-argparse-destination",)
PARSER = """
    import argparse

    def add_common(target):
        target.add_argument("-v", "--verbose")

    def make_parser():
        parser = argparse.ArgumentParser()
        add_common(parser)
        parser.add_argument("source")
        parser.add_argument("--output-dir", "--out")
        parser.add_argument("--jobs", dest="workers")
        parser.add_subparsers(dest="command").add_parser("run").set_defaults(action=print)
        return parser
"""


def test_destinations(project, repairs):
    main = """
        from cli import make_parser

        args, rest = make_parser().parse_known_args()
        args.verbose, args.source, args.output_dir, args.workers, args.command, args.action
        args.later = 1
        args.later
        args.output  # expect: unknown-argparse-destination
        args.jobs  # expect: unknown-argparse-destination
        args.v  # expect: unknown-argparse-destination
    """
    report = project.edit({"main.py": main}, {"cli.py": PARSER}, rules=RULES)

    assert repairs(report)["output"] == "output_dir"


@pytest.mark.parametrize(
    "step", ["plugins.extend(parser)", "parser.add_argument(flag)", "parser.set_defaults(**saved)"]
)
def test_a_parser_that_may_have_more_arguments(project, step):
    main = f"import argparse\nparser = argparse.ArgumentParser()\n{step}\nparser.parse_args().x\n"

    project.edit({"main.py": main}, rules=RULES)


def test_a_renamed_option_strands_its_readers(project):
    main = """
        from cli import make_parser
        make_parser().parse_args().output_dir  # expect: unknown-argparse-destination
    """
    project.edit(
        {"cli.py": PARSER.replace("--output-dir", "--target")},
        {"cli.py": PARSER, "main.py": main},
        rules=RULES,
    )
