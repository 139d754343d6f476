"""The listed variable that an unlisted one was meant to be."""

from __future__ import annotations

from collections import Counter

from factlint.api import Truth
from factlint.api.history import before_change
from factlint.api.python import providers, source_at

from ..likeness import is_respelling, is_rewording, is_variation
from .listings import Listing, dotenv_names, listings
from .reads import variable_reads
from .usage import is_documented, is_provided, is_read


def meant_entries(truth: Truth, name: str, beside: set[str]) -> dict[str, Listing]:
    """The listed names that an unlisted one was surely meant to be, and where each is listed.

    `beside` are the names read along with it, as an old and a new name are.
    """
    found: dict[str, Listing] = {}
    for listing in listings(truth):
        for real in listing.entries.keys() - beside - found.keys():
            if _is_meant(truth, name, real, listing):
                found[real] = listing
    return found


def renamed_entries(truth: Truth, name: str) -> dict[str, Listing]:
    """The entries that this change put in the place of a name, and that nothing reads."""
    if any(name in listing.entries for listing in listings(truth) if listing.is_dotenv):
        return {}
    found: dict[str, Listing] = {}
    for earlier in before_change(truth, dotenv_names):
        for listing in listings(truth):
            then, now = earlier.get(listing.file.path, ()), tuple(listing.entries)
            if name not in then:
                continue
            for real in set(now).difference(then):
                is_in_place = now.index(real) == then.index(name)
                if is_in_place and _is_kin(name, real) and not is_read(truth, real):
                    found[real] = listing
    return {real: at for real, at in found.items() if not _may_be_for_a_library(truth, name, real)}


def abandoned_entries(truth: Truth, name: str, path: str) -> dict[str, Listing]:
    """The listed names that a file read where, since this change, it reads a variation of them."""
    now = _names_read(truth, path)
    dropped = {
        real
        for then in before_change(truth, _names_read, path)
        for real in then - now
        if name not in then and is_variation(name, real)
    }
    found = {
        real: at for at in listings(truth) if at.is_own for real in dropped & at.entries.keys()
    }
    return {} if found and is_documented(truth, name) else found


def _names_read(truth: Truth, path: str) -> Counter[str]:
    source = source_at(truth, path)
    return Counter(read.name for read in (variable_reads(source.file) if source else ()))


def _is_kin(name: str, other: str) -> bool:
    return other.startswith(name) or not set(name.split("_")).isdisjoint(other.split("_"))


def _is_meant(truth: Truth, name: str, real: str, listing: Listing) -> bool:
    if is_respelling(name, real):
        return not (is_documented(truth, name) and is_read(truth, real))
    is_varied = is_variation(name, real)
    if not (is_varied or is_rewording(name, real)) or is_provided(real) or is_read(truth, real):
        return False
    # The manual has it as a variable of its own.
    if is_documented(truth, name):
        return False
    read = [other for other in listing.entries if is_read(truth, other)]
    if not (listing.is_own or read) or _may_be_for_a_library(truth, name, real):
        return False
    return is_varied or len(read) + 1 == len(listing.entries) > 1


def _may_be_for_a_library(truth: Truth, name: str, real: str) -> bool:
    """Installed code reads variables too, and they mostly start with its name."""
    library = real.partition("_")[0].lower()
    return (
        not real.startswith(name)
        and not name.startswith(real)
        and (bool(providers(truth, library)) or library in ("aws", "postgres", "mysql", "google"))
    )
