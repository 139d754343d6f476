"""Names that Django and its apps build from those of fields and models."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.truth.file import File
from factlint.truth.frameworks.django.sources import (
    files_with_class,
    installed_app_files,
    model_files_mentioning,
)
from factlint.truth.python.locations.distributions import installed_distributions
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

FIELD_METHOD = re.compile(r"get_(\w+)_display|get_(?:next|previous)_by_(\w+)")
_FROM_MODEL = re.compile(r"(\w+)_(?:set|ptr|ptr_id)|[gs]et_(\w+)_order|(\w+)")
_PLAIN_FIELD = re.compile(
    r"(Char|Text|Slug|Email|URL|Boolean|Date|Time|Decimal|Float|File|Image|JSON|Integer|Many)Field$"
)
_RELATED_TEMPLATE = re.compile(r"""related_(?:query_)?name\s*=\s*f?["'](\w*(?:%\(|\{)[^"']+)""")
_PLACEHOLDER = re.compile(r"%\(\w+\)s|%s|\{[^{}]*\}")
_ONE_PLACEHOLDER = re.compile(rf"""["'](\w*)(?:{_PLACEHOLDER.pattern})(\w*)["']""")
_LANGUAGE_SUFFIX = re.compile(r"(\w+?)_(?:[a-z]{2,3}(?:_[a-z]{2,4})?|i18n)")


@fact
def is_django_name(truth: Truth, name: str, with_migrations: bool) -> bool:
    if not truth.mentioning("django") and "django" not in installed_distributions(truth):
        return False

    def is_field(stem: str) -> bool:
        return bool(_field_classes(truth, stem, with_migrations))

    def is_model(stem: str) -> bool:
        files = python_mentioning(truth, "CreateModel") if with_migrations else ()
        created = re.compile(rf"""name=["'](?i:{stem})["']""")
        return bool(files_with_class(truth, stem)) or any(created.search(f.text) for f in files)

    if name.endswith("_id"):
        classes = _field_classes(truth, name.removesuffix("_id"), with_migrations)
        if any(not _PLAIN_FIELD.search(cls) for cls in classes):
            return True
    if "__" in name.strip("_"):
        # An aggregate's default alias, or a column of `values_list(named=True)`.
        path, _, last = name.rpartition("__")
        quoted = re.compile(rf"""\b(?i:{last.replace("_", "")})\(\s*["']{path}["']""")
        return any(quoted.search(file.text) for file in python_mentioning(truth, path))
    return (
        any(map(is_field, _stems(FIELD_METHOD, name)))
        or any(map(is_model, _stems(_FROM_MODEL, name)))
        or any(map(is_field, (*field_stems(truth, name), *translated_stems(truth, name))))
        or fits_related_template(truth, name)
    )


def field_stems(truth: Truth, name: str) -> Iterator[str]:
    """The fields from which an app may build this name: `price`, for `price_currency`."""
    for prefix, suffix in (*_installed_affixes(truth), *_own_affixes(truth)):
        if name.startswith(prefix) and name.endswith(suffix):
            yield name.removeprefix(prefix).removesuffix(suffix)


def translated_stems(truth: Truth, name: str) -> list[str]:
    """`title` for `title_de`, if the project translates its models."""
    is_translated = truth.mentioning("modeltranslation") or truth.mentioning("modeltrans")
    return _stems(_LANGUAGE_SUFFIX, name) if is_translated else []


def fits_related_template(truth: Truth, name: str) -> bool:
    """Whether a `related_name` such as `%(class)s_notes` can become this name."""
    for file in model_files_mentioning(truth, "related_name"):
        for pattern in file.derive(_related_patterns):
            found = pattern.fullmatch(name)
            if found and all(files_with_class(truth, cls) for cls in found.groups()):
                return True
    return False


def _related_patterns(file: File) -> list[re.Pattern[str]]:
    return [
        re.compile(
            _PLACEHOLDER.sub(lambda hole: r"(\w+)" if hole[0] == "%(class)s" else r"\w+", template)
        )
        for template in _RELATED_TEMPLATE.findall(file.text)
        if _PLACEHOLDER.sub("x", template).isidentifier()
    ]


def _stems(pattern: re.Pattern[str], name: str) -> list[str]:
    found = pattern.fullmatch(name)
    return list(filter(None, found.groups())) if found else []


def _field_classes(truth: Truth, name: str, with_migrations: bool) -> list[str]:
    """The classes of the fields with this name, in any model."""
    if not name.isidentifier():
        return []
    declared = re.compile(
        rf"""(?:^[ \t]+{name}\s*(?::[^=\n]+)?=|["']{name}["'],(?:\s*field=)?)"""
        r"[\s(]*(?:\w+\.)*(\w*(?i:field|key|fk|relat)\w*)[(\[]",
        re.MULTILINE,
    )
    files = model_files_mentioning(truth, name, with_migrations) if name else ()
    return [cls for file in files for cls in declared.findall(file.text)]


@fact
def _installed_affixes(truth: Truth) -> frozenset[tuple[str, str]]:
    return frozenset(pair for file in installed_app_files(truth) for pair in _affixes(file))


def _own_affixes(truth: Truth) -> set[tuple[str, str]]:
    files = python_mentioning(truth, "contribute_to_class", "add_to_class")
    return {pair for file in files for pair in file.derive(_affixes)}


def _affixes(file: File) -> set[tuple[str, str]]:
    """What code that adds members to models puts around a name, as in `"%s_currency"`."""
    if "contribute_to_class" not in file.text and "add_to_class" not in file.text:
        return set()
    joined = {("", suffix) for suffix in re.findall(r"""name \+ ["'](\w+)["']""", file.text)}
    return {*_ONE_PLACEHOLDER.findall(file.text), *joined} - {("", "")}
