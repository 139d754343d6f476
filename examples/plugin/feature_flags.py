from factlint.api import Evidence, Fact, Rule, fact_source, nearest, removed_lines, validator
from factlint.api.python import python_source

UNKNOWN_FLAG = Rule(
    "unknown-flag",
    "A feature flag that flags.txt does not list",
    'Checks `flag_enabled("name")` against flags.txt, which has one flag on each line.',
)


@validator(UNKNOWN_FLAG, files=["*.py"], stranded_by=[removed_lines("flags.txt")])
def unknown_flags(file, truth):
    source, listing = python_source(file), truth.file("flags.txt")
    for call in source.calls("flag_enabled") if listing else ():
        flags = listing.text.split()
        name = source.string(call.args[0]) if call.args else None
        if name and name not in flags:
            evidence = [Evidence("flags.txt", None, f"lists {len(flags)} flags")]
            message = f"there is no flag {name}"
            yield UNKNOWN_FLAG.at(source.span(call), name, message, evidence, nearest(name, flags))


@fact_source(files=["*.py"], mentions=["flag_enabled"])
def known_flags(file, truth):
    strings = python_source(file).strings
    for line, flag in enumerate(truth.text("flags.txt").splitlines(), 1):
        used_at = tuple(node.lineno for node in strings.get(flag, ()))
        yield Fact("flag", flag, f"{flag} is a flag", "flags.txt", line, used_at)
