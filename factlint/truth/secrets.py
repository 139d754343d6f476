"""Keeps secret values out of every output."""

from __future__ import annotations

import re

from factlint.changes.patterns import matcher
from factlint.truth.file import PYTHON_SUFFIXES
from factlint.truth.roles import EXAMPLE_MARKS

MASK = "*"
_MAX_EXCERPT = 400
DOTENV_FILES = (
    ".env",
    ".env[._-]*",
    "*.env",
    "*.env.*",
    ".flaskenv",
    *(f"*env[._-]{word}" for word in EXAMPLE_MARKS),
)
# A limit on a secret is no secret: `max_tokens`, `token_ttl`.
_SECRET_WORD = (
    r"(?:secret|passw(?:or)?d|passphrase|[_-]pass\b|pwd|(?<!max[_-])token(?!iz)|credential|private"
    r"|api_?-?key|[_-]key|auth(?!ors?(?![a-z]))|dsn|salt|cookie|webhook)"
    r"(?!s?[_-](?:limit|timeout|ttl|count|(?:min_|max_)?length|expir))"
)
_SECRET_NAME = re.compile(rf"(?i){_SECRET_WORD}|(^|\.)(key|pass|pin)$")
# The closing quote may be on another line, or past the end of an excerpt.
_QUOTED = (
    r"""[rbf]?(?:"{1,3}(?P<double>(?:[^"\\\n]|\\.)++)"|'{1,3}(?P<single>(?:[^'\\\n]|\\.)++)'"""
    r"""|["']{1,3}(?P<unclosed>[^\s"',)]{6,})$)"""
)
_GIVEN = r"""["'\])]{0,3}\s*+(?::[\w.\[\] |]{1,40})?(?:==?|:|,(?:\s*default=)?|or)\s*"""
# The password of `auth=("user", "password")` and `BasicAuth("user", "password")`.
_AFTER_USER = r"""=?\((?:[\w.]+|"[^"]*"|'[^']*'), *"""
# A literal that follows a secret-like name: assigned, mapped, or given as a fallback.
_IN_CODE = re.compile(
    rf"(?i)(?:{_SECRET_WORD}[\w-]{{0,40}}{_GIVEN}(?:Field\((?:default=)?)?"
    rf"|auth{_AFTER_USER}|SecretStr\(){_QUOTED}"
)
# A value that follows such a name: assigned, mapped, or after an option or a Dockerfile's `ENV`.
_IN_DATA = re.compile(
    rf"""(?i)(?:{_SECRET_WORD}|^\W*(?:key|pass|pin)\b)[\w-]{{0,40}}["']?\s*[=:]\s*(?P<value>\S.*)"""
    rf"""|(?:--|^\s*ENV +)[\w-]{{0,40}}{_SECRET_WORD}[\w-]{{0,40}} +(?P<word>[^\s-]\S*)"""
)
_ANYWHERE = re.compile(
    r"://[^/\s:@]*:(?P<password>[^/\s@]+)@"
    r"|\b(?P<token>(?:sk|pk|ghp|gho|ghs|github_pat|glpat|xox\w)[-_][\w-]{16,}|AKIA\w{16}|eyJ[\w.-]{30,})"
    rf"""|[?&](?i:\w{{0,20}}{_SECRET_WORD}|key)=(?P<query>[^&\s"']+)"""
    r"|(?i:bearer) (?P<bearer>[\w.=-]{12,})"
    # A line of a private key, which has no name beside it.
    r"|^\s*(?P<encoded>[A-Za-z0-9+/]{64,}=*)$"
)
_ANY_VALUE = re.compile(r"=(?P<value>.+)")
_is_dotenv = matcher((*DOTENV_FILES, ".envrc", "env.*"))


def is_secret(name: str, path: str = "") -> bool:
    """Whether a key's value must not be shown: by its name, or because a dotenv file holds it."""
    return bool(_SECRET_NAME.search(name)) or _is_dotenv(path)


def masked(text: str, path: str = "") -> str:
    """A line of a file, with each secret replaced by a mask of the same length."""
    by_kind = _IN_CODE if path.endswith(PYTHON_SUFFIXES) or not path else _IN_DATA
    for pattern in (_ANYWHERE, _ANY_VALUE if _is_dotenv(path) and by_kind is _IN_DATA else by_kind):
        for match in pattern.finditer(text):
            start, end = match.span(match.lastgroup or 0)
            text = text[:start] + MASK * (end - start) + text[end:]
    return text


def excerpt(line: str, path: str) -> str:
    """A line as a report shows it."""
    return masked(line[: _MAX_EXCERPT * 2], path)[:_MAX_EXCERPT]
