"""Whether a URL name can be reversed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.frameworks.django.assignments import setting_values
from factlint.truth.frameworks.django.namespaces import prefixes_of
from factlint.truth.frameworks.django.sources import (
    django_files,
    files_with_class,
    installed_app_files,
)
from factlint.truth.frameworks.django.urlconf import (
    ANY,
    UrlConf,
    UrlName,
    confs_in,
    declares_urls,
    own_confs,
)
from factlint.truth.python.imports.importability import lookup_module
from factlint.truth.python.locations.modules import module_name
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.syntax.conditions import conditions
from factlint.truth.python.syntax.expressions import callee_of
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact, is_installed, name_of
from factlint.truth.truth import Truth

_ADMIN_FILES = ("contrib/admin/sites.py", "contrib/admin/options.py", "contrib/auth/admin.py")
_OPTIONAL_URLS = ("contrib/auth/urls", "contrib/flatpages/urls", "contrib/admindocs/urls")


@fact
def lookup_url(truth: Truth, name: str) -> Answer[None]:
    """`name` may have namespaces, as in `shop:detail`."""
    *namespaces, last = name.split(":")
    prefix = tuple(namespaces)
    roots = setting_values(truth, "ROOT_URLCONF")
    # A reusable app answers only for its own namespace.
    own = [conf.source.path for conf in own_confs(truth) if conf.app_name in namespaces[-1:]]
    if not roots and not own:
        return UNKNOWN
    for conf in own_confs(truth):
        if any(_is_reached(truth, conf, url, prefix) for url in _matching(conf, last)):
            return Present(None)
    if _is_admin_name(truth, prefix, last) or _is_installed_name(truth, last):
        return Present(None)
    is_from_ninja = bool(prefix) and bool(truth.mentioning("ninja"))
    if is_from_ninja or _is_routed(truth, last) or (not own and _has_unread_include(truth, roots)):
        return UNKNOWN
    evidence = (
        Evidence(own[0], None, f"the patterns of {prefix[-1]}")
        if own
        else Evidence(roots[0].path, roots[0].line, "the URL patterns start here")
    )
    return Absent(name, "", (evidence,), tuple(sorted(_known_names(truth, prefix))))


def _matching(conf: UrlConf, name: str) -> list[UrlName]:
    computed = (url for url in conf.computed if re.fullmatch(url.pattern, name))
    return [*conf.literal.get(name, ()), *computed]


def _is_reached(truth: Truth, conf: UrlConf, url: UrlName, prefix: tuple[str, ...]) -> bool:
    known = prefixes_of(truth, conf.source.path) if url.is_direct else None
    return known is None or prefix in known


@fact
def _installed_confs(truth: Truth) -> tuple[UrlConf, ...]:
    """Those of the installed apps that the repository names."""
    files = (file for file in installed_app_files(truth) if file.derive(declares_urls))
    used = [f for f in files if truth.mentioning(module_name(truth, f.path).partition(".")[0])]
    # An app may include Django's patterns for the project.
    texts = [conf.source.file.text for conf in own_confs(truth)] + [file.text for file in used]
    for path in (*_OPTIONAL_URLS, "conf/urls/i18n"):
        app = path.split("/")[-2] if path in _OPTIONAL_URLS else "urls"
        included = re.compile(rf"\b{app}(\.| import ){name_of(path)}\b(?! import i18n_p)")
        if any(map(included.search, texts)):
            used += django_files(truth, f"{path}.py")
    return tuple(confs_in(used))


def _is_installed_name(truth: Truth, name: str) -> bool:
    return any(
        url.pattern.replace(ANY, "").strip("\\-_")
        for conf in _installed_confs(truth)
        for url in _matching(conf, name)
    ) or any(f"_name = {q}{name}{q}" in f.text for f in installed_app_files(truth) for q in "\"'")


def _is_admin_name(truth: Truth, prefix: tuple[str, ...], name: str) -> bool:
    if not prefix or (prefix[-1] != "admin" and not truth.mentioning("AdminSite")):
        return False
    for conf in confs_in(django_files(truth, *_ADMIN_FILES)):
        if name in conf.literal:
            return True
        if _matching(conf, name):
            # `shop_book_change`: an app, a model and a view.
            model = name.split("_")[-2]
            return bool(files_with_class(truth, model)) or model.startswith("historical")
    return False


def _is_routed(truth: Truth, name: str) -> bool:
    """Whether a REST framework router may make the name: `book-list`, `book-mark-read`."""
    confs = (*own_confs(truth), *_installed_confs(truth))
    basenames = {basename for conf in confs for basename in conf.basenames}
    if not basenames:
        return False
    for hyphen in re.finditer("-", name):
        base, action = name[: hyphen.start()], name[hyphen.end() :]
        is_base = any(
            re.fullmatch(known, base) if known else files_with_class(truth, base)
            for known in basenames
        )
        if is_base and _is_action(truth, action):
            return True
    return name == "api-root"


def _is_action(truth: Truth, action: str) -> bool:
    method, quoted = action.replace("-", "_"), re.escape(action)
    declared = re.compile(
        rf"""def {re.escape(method)}\(|url_name=["']{quoted}["']|\}}-{quoted}["']"""
    )
    files = (*python_mentioning(truth, method, action), *installed_app_files(truth))
    return action in ("list", "detail") or any(
        ("action" in file.text or "Route(" in file.text) and declared.search(file.text)
        for file in files
    )


@fact
def _has_unread_include(truth: Truth, roots: tuple[Definition, ...]) -> bool:
    """Patterns that come from a package which is not installed may have any name."""
    dotted = [(root.source.string(root.value), root.path) for root in roots]
    for conf in own_confs(truth):
        for include in conf.includes:
            target = callee_of(include.target)
            source = conf.source
            # Debugging tools are often missing, and the project's own code does not link to them.
            if not any("DEBUG" in ast.unparse(test) for test in conditions(source, target)):
                dotted.append((source.string(target) or source.imported_name(target), source.path))
    tops = {(name.partition(".")[0], path) for name, path in dotted if name and name[0] != "."}
    return any(not isinstance(lookup_module(truth, top, path), Present) for top, path in tops)


def _known_names(truth: Truth, asked: tuple[str, ...]) -> Iterator[str]:
    """For suggestions. A name whose namespaces are not known is offered under those asked for."""
    for conf in (*own_confs(truth), *_installed_confs(truth)):
        path = conf.source.path
        known = None if is_installed(path) else prefixes_of(truth, path)
        names = [*conf.literal]
        literal = (base.replace("\\", "") for base in conf.basenames if base and ANY not in base)
        names += [f"{base}-{action}" for base in literal for action in ("list", "detail")]
        yield from (":".join((*prefix, name)) for prefix in known or [asked] for name in names)
