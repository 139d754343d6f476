"""The clients and resources that boto3 builds from its service data."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factlint.errors import Unreadable
from factlint.truth.frameworks.class_sources import snake_case
from factlint.truth.python.locations.modules import Module, top_module
from factlint.truth.python.resolution.definitions import Definition, definitions_among, own_members
from factlint.truth.python.resolution.symbols import find_symbols
from factlint.truth.texts import python_mentioning, readable
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_SDKS = ("boto3", "botocore", "aioboto3", "aiobotocore")
_EXTENDING_MODULES = ("botocore.handlers", "botocore.signers", "boto3.s3.inject")
_RESOURCE_CLASSES = ("boto3.resources.base.ServiceResource", "boto3.dynamodb.table.TableResource")
_ON_ANY_RESOURCE = ("load", "reload", "get_available_subresources", "create_tags", "delete_tags")
_INJECTED = re.compile(r"""class_attributes(?:\[|,\s*)["'](\w+)["']""")
_ALIASED = re.compile(r"""["'][\w-]+\.[\w*]+\.\w+["']: ["'](\w+)["']""")
_RESOURCE_PARTS = ("actions", "batchActions", "hasMany")
# boto3 adds the kind of a member whose name another has taken.
_CLASH = re.compile(r"_(identifier|action|subresource|reference|collection|waiter|attribute)$")


@dataclass(frozen=True)
class Resource:
    members: frozenset[str]
    # For each action, the client's method that it calls.
    actions: dict[str, str]
    # For each method such as `Table`, the resource that it gives.
    makers: dict[str, str]

    def has(self, name: str) -> bool:
        return name in self.members or _CLASH.sub("", name) in self.members


@dataclass(frozen=True)
class Service:
    name: str
    path: str
    # The parameters of each client method.
    operations: dict[str, tuple[str, ...]]
    exceptions: frozenset[str]
    # By name; what `boto3.resource` gives has the empty one.
    resources: dict[str, Resource]


@fact
def service_names(truth: Truth) -> frozenset[str]:
    folder = _data_folder(truth, "botocore")
    return frozenset(name for name in truth.children(folder) if folder and "." not in name)


@fact
def aws_service(truth: Truth, name: str) -> Service | None:
    """A service as the installed botocore describes it."""
    if not (path := _newest(truth, "botocore", name, "service-2.json")):
        return None
    model = _load(path)
    shapes = model.get("shapes", {})
    operations = {
        _method_name(truth, operation): _members(shapes, details.get("input", {}))
        for operation, details in model.get("operations", {}).items()
    }
    exceptions = {
        spelling
        for shape, details in shapes.items()
        if details.get("exception")
        for spelling in (shape, details.get("error", {}).get("code", shape))
    }
    resources = dict(_resources(truth, name, shapes))
    return Service(name, path, operations, frozenset(exceptions), resources)


@fact
def service_helpers(truth: Truth, name: str, kind: str) -> tuple[str, ...]:
    """The `paginators` or the `waiters` of a service, as a client names them."""
    stem, key = (
        ("waiters-2.json", kind) if kind == "waiters" else ("paginators-1.json", "pagination")
    )
    path = _newest(truth, "botocore", name, stem)
    return tuple(
        _method_name(truth, helper) for helper in (_load(path).get(key, ()) if path else ())
    )


def is_aws_name(truth: Truth, name: str) -> bool:
    """Whether a service that the repository uses has a method, resource or error of this name."""
    services = (aws_service(truth, service) for service in _services_used(truth))
    return any(
        name in service.operations
        or name in service.exceptions
        or any(resource.has(name) for resource in service.resources.values())
        for service in services
        if service
    )


@fact
def _services_used(truth: Truth) -> tuple[str, ...]:
    names = service_names(truth)
    if not names or not any(truth.mentioning(sdk) for sdk in _SDKS):
        # Storage libraries hand out S3 objects to projects that never import the SDK.
        return ("s3",) if names else ()
    return tuple(
        name
        for name in sorted(names)
        if name == "s3"
        or truth.mentioning(f"mypy_boto3_{name.replace('-', '_')}")
        or any(re.search(f"[\"']{name}[\"']", f.text) for f in python_mentioning(truth, name))
    )


def _resources(
    truth: Truth, service: str, shapes: dict[str, Any]
) -> Iterator[tuple[str, Resource]]:
    if not (path := _newest(truth, "boto3", service, "resources-1.json")):
        return
    model = _load(path)
    kinds = model.get("resources", {})
    for kind, resource in {"": model.get("service", {}), **kinds}.items():
        names = [name for part in _RESOURCE_PARTS for name in resource.get(part, ())]
        names += [identifier["name"] for identifier in resource.get("identifiers", ())]
        names += [f"WaitUntil{waiter}" for waiter in resource.get("waiters", ())]
        names += _members(shapes, resource)
        makers = {name: name for name in kinds if not kind}
        for name, relation in resource.get("has", {}).items():
            # One that the resource's own data identifies is an attribute, and any other a method.
            if any(part["source"] == "data" for part in relation["resource"]["identifiers"]):
                names.append(name)
            else:
                makers[name] = relation["resource"]["type"]
        actions = {
            _method_name(truth, name): _method_name(truth, action["request"]["operation"])
            for name, action in resource.get("actions", {}).items()
        }
        members = frozenset({*makers, *(_method_name(truth, name) for name in names)})
        yield kind, Resource(members, actions, makers)


@fact
def resource_extras(truth: Truth) -> frozenset[str]:
    """What the SDK's own code adds to one resource or another."""
    classes = (cls for name in _RESOURCE_CLASSES for cls in find_symbols(truth, name))
    own = (name for cls in definitions_among(classes) for name in own_members(cls))
    return frozenset({*own, *_ON_ANY_RESOURCE, *_INJECTED.findall(_extending_code(truth))})


def _members(shapes: dict[str, Any], holder: dict[str, Any]) -> tuple[str, ...]:
    return tuple(shapes.get(holder.get("shape", ""), {}).get("members", ()))


def _method_name(truth: Truth, operation: str) -> str:
    """`ListWebACLs` is `list_web_acls`."""
    if irregular := _irregular_names(truth).get((operation, "_")):
        return irregular
    words = re.sub(r"[A-Z]{2,}s$", lambda plural: f"_{plural[0].lower()}", operation)
    return snake_case(words)


@fact
def _irregular_names(truth: Truth) -> dict[tuple[str, str], str]:
    for table in find_symbols(truth, "botocore._xform_cache"):
        if isinstance(table, Definition) and isinstance(table.value, ast.Dict):
            return dict(ast.literal_eval(table.value))
    return {}


def _data_folder(truth: Truth, package: str) -> str:
    module = top_module(truth, package)
    folders = [f"{folder}/data" for folder in module.folders] if module else []
    return next((f for f in folders if is_installed(f) and truth.children(f)), "")


def _newest(truth: Truth, package: str, service: str, stem: str) -> str:
    """The file of a service's latest API version, which is the one that a client gets."""
    data = _data_folder(truth, package)
    if not data or service not in truth.children(data):
        return ""
    for version in sorted(truth.children(f"{data}/{service}"), reverse=True):
        folder = f"{data}/{service}/{version}"
        if found := truth.children(folder) & {stem, f"{stem}.gz"}:
            return f"{folder}/{min(found)}"
    return ""


def _load(path: str) -> Any:
    import gzip
    import json

    try:
        data = Path(path).read_bytes()
        return json.loads(gzip.decompress(data) if path.endswith(".gz") else data)
    except (OSError, ValueError, EOFError) as error:
        raise Unreadable(path, f"cannot be read: {error}") from error


@dataclass(frozen=True)
class ClientExtras:
    """What the SDK's own code adds to the clients of one service or another."""

    members: frozenset[str]
    keywords: frozenset[str]


@fact
def client_extras(truth: Truth) -> ClientExtras:
    base = find_symbols(truth, "botocore.client.BaseClient")
    members = {name for cls in base if isinstance(cls, Definition) for name in own_members(cls)}
    text = _extending_code(truth)
    members.update(_INJECTED.findall(text))
    public = frozenset(name for name in members if not name.startswith("_"))
    return ClientExtras(public, frozenset(_ALIASED.findall(text)))


def _extending_code(truth: Truth) -> str:
    modules = (m for name in _EXTENDING_MODULES for m in find_symbols(truth, name))
    paths = (module.location for module in modules if isinstance(module, Module))
    return "".join(file.text for file in readable(truth, paths))


def has_custom_services(truth: Truth) -> bool:
    """Whether the project brings service data of its own."""
    return bool(truth.mentioning("AWS_DATA_PATH") or truth.paths("service-2.json"))


def service_data_folder(truth: Truth) -> str:
    return _data_folder(truth, "botocore")
