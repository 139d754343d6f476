"""Every built-in rule, against factlint's matcher and against real releases of its library."""

import functools
import importlib.resources
import json
import re
import subprocess
import sys

import pytest

from factlint.truth.file import File
from factlint.truth.packs.force import status_at
from factlint.truth.packs.mistakes import mistakes
from factlint.truth.packs.model import is_dotted_name, last_part, release
from factlint.truth.packs.reading import built_in_packs
from factlint.truth.packs.staleness import in_full
from support import library_probe
from support.environments import PINNED, environment_with, interpreters

PACKS = {pack.name: pack for pack in built_in_packs()}
# Each set of releases, with the Pythons that can run it.
RELEASES = [
    (
        "django==3.2.25 numpy==1.23.5 openai==0.28.1 pandas==1.5.3 pydantic==1.10.27 "
        "sqlalchemy==1.4.54",
        [11, 10],
    ),
    (
        "django==4.2.30 httpx==0.27.2 numpy==2.0.2 openai==1.3.9 pandas==2.3.3 sqlalchemy==2.0.59",
        [11, 12],
    ),
    (" ".join(PINNED), [sys.version_info.minor]),
    ("django==6.0.11", [12, 13, 14]),
]
# Names that no interpreter here can show, and distributions that the environments leave out.
ELSEWHERE = ("msilib", "nis", "ossaudiodev", "pydantic_extra_types.")
each_pack = pytest.mark.parametrize("name", PACKS)


def releases_of(package):
    """Each version of the package that can be run here, with its interpreter; oldest first."""
    if package == "python":
        return {f"3.{minor}": path for (_, minor), path in interpreters().items() if minor >= 8}
    found = {}
    for requirements, minors in RELEASES:
        pins = dict(pin.lower().split("==") for pin in requirements.split())
        python = next((interpreters()[3, m] for m in minors if (3, m) in interpreters()), None)
        if python and package in pins:
            own = None if python == sys.executable else python
            folder = environment_with(*requirements.split(), python=own)
            found[pins[package]] = next(folder.glob("*/python.exe"), folder / "bin/python")
    return found


def replacements(rule):
    names = rule.subject.names.items() if rule.subject.kind == "name" else ()
    real = {old: new for old, new in names if new and is_dotted_name(new)}
    # These start with a value of the user's.
    placeholders = ("client.", "settings.", "SSLContext.")
    return {old: new for old, new in real.items() if not new.startswith(placeholders)}


@functools.cache
def observed(name):
    """What each release makes of the pack's examples, names and keywords."""
    pack, results = PACKS[name], {}
    names = {old for rule in pack.rules for old in (*rule.subject.names, *rule.subject.of) if old}
    for rule in pack.rules:
        names |= {n for old, new in replacements(rule).items() for n in (new, in_full(old, new))}
    for version, python in releases_of(pack.package).items():
        live = [rule for rule in pack.rules if status_at(pack, rule, version)]
        examples = [text for rule in live for text in (*rule.bad, *rule.good)]
        request = {
            "preload": [pack.package] * (pack.package != "python"),
            "setup": pack.prelude if pack.package == "django" else "",
            "examples": [(pack.prelude, text) for text in examples],
            "names": sorted(names),
            "callables": sorted({name for rule in pack.rules for name in rule.subject.of}),
        }
        # Without `site`, no installed shim stands in for a standard module.
        flags = ["-I", "-S"] if pack.package == "python" else ["-I"]
        command = [python, *flags, library_probe.__file__]
        done = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        results[version] = json.loads(done.stdout)
        results[version]["outcomes"] = dict(
            zip(examples, results[version]["outcomes"], strict=True)
        )
    return results


def statuses(name):
    pack = PACKS[name]
    for version, seen in observed(name).items():
        yield from ((version, seen, rule, status_at(pack, rule, version)) for rule in pack.rules)


@each_pack
def test_the_pack_follows_the_format_and_every_rule_has_examples(name):
    resource = importlib.resources.files("factlint.rules") / f"{name}.toml"
    assert mistakes(File(resource.name, resource.read_bytes)) == ()
    assert [rule.name for rule in PACKS[name].rules if not (rule.bad and rule.good)] == []


def test_factlint_tells_each_bad_example_from_the_good(project):
    done = project.run("rules", "test", *PACKS, "--python", str(project.python))

    total = sum(len(rule.bad) + len(rule.good) for pack in PACKS.values() for rule in pack.rules)
    assert done.stdout.startswith(f"{total} examples run, 0 failed"), done.stdout + done.stderr


@each_pack
def test_the_library_treats_each_example_as_the_rule_says(name):
    expected = {
        "removed": ("fails",),
        # Its example asserts the effect that is missing, unless the library warns.
        "ignored": ("fails", "warns"),
        "deprecated": ("warns",),
        "review": ("works",),
    }
    wrong = []
    for version, seen, rule, status in statuses(name):
        for text in (*rule.bad, *rule.good) if status else ():
            outcome = seen["outcomes"][text]
            if not outcome.startswith(expected[status] if text in rule.bad else "works"):
                wrong.append(f"{rule.name} is {status} in {version}, but {text!r} {outcome}")
    assert not wrong, "\n".join(wrong)


@each_pack
def test_each_name_is_there_until_it_is_removed_and_so_is_its_replacement(name):
    wrong = []
    for version, seen, rule, status in statuses(name):
        subject = rule.subject
        for old in subject.names if subject.kind == "name" and status else ():
            new = replacements(rule).get(old)
            if (
                new
                and not new.startswith(ELSEWHERE)
                and {new, in_full(old, new)}.isdisjoint(seen["names"])
            ):
                wrong.append(f"{new} is not in {version}")
            if shown_by_example(rule, old) or subject.pattern or rule.requires:
                continue
            if (old in seen["names"]) == (status in ("removed", "ignored")):
                wrong.append(f"{old} is said to be {status} in {version}")
    assert not wrong, "\n".join(wrong)


@each_pack
def test_no_name_is_misspelled_or_removed_earlier_than_is_said(name):
    results, wrong = observed(name), []
    ever = {found for seen in results.values() for found in seen["names"]}
    for rule in PACKS[name].rules:
        earlier = before_removal(rule, results)
        for old in rule.subject.names if rule.subject.kind == "name" and earlier else ():
            is_exempt = old.startswith(ELSEWHERE) or shown_by_example(rule, old)
            wrong += [old] * (old not in earlier[-1]["names"] and not is_exempt)
        # An inner class is the subclass's to define.
        owners = (of for of in rule.subject.of if last_part(of) not in ("Config", "Meta"))
        wrong += [of for of in owners if of not in ever and earlier]
    assert not wrong, "\n".join(wrong)


@each_pack
def test_each_keyword_is_in_the_signature_until_it_is_removed(name):
    wrong = []
    for version, seen, rule, status in statuses(name):
        subject, earlier = rule.subject, before_removal(rule, observed(name))
        for old in subject.names if subject.kind == "keyword" else ():
            takers = [of for of in subject.of if old in seen["parameters"][of]]
            is_shown = shown_by_example(rule, old)
            if subject.pattern or rule.requires or (is_shown and len(subject.of) == 1):
                continue
            if status == "removed" and takers:
                wrong.append(f"{takers} take {old} in {version}")
            if earlier and seen is earlier[-1] and not takers and not is_shown:
                wrong.append(f"nothing in {rule.name} takes {old} in {version}")
    assert not wrong, "\n".join(wrong)


def test_pydantic_itself_lists_the_same_config_keys(packages):
    code = "from pydantic._internal._config import *; print(*V2_REMOVED_KEYS, *V2_RENAMED_KEYS)"
    python = list(releases_of("pydantic").values())[-1]
    listed = subprocess.run([python, "-c", code], capture_output=True, text=True).stdout.split()

    rule = next(rule for rule in PACKS["pydantic-2"].rules if rule.name.endswith("/config-keys"))
    assert sorted(rule.subject.names) == sorted(listed)


def shown_by_example(rule, old):
    """An example that is run says more than a lookup, which a stub that only raises would pass."""
    return any(re.search(rf"\b{last_part(old)}\b", text) for text in rule.bad)


def before_removal(rule, results):
    gone = rule.since.get("removed") or rule.since.get("ignored")
    return [
        seen for version, seen in results.items() if not gone or release(version) < release(gone)
    ]
