"""The services, methods, keywords and errors of boto3's clients."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.api import Absent, Evidence, File, Finding, Rule, Span, Truth, validator
from factlint.api.frameworks import (
    Service,
    Tracer,
    aws_service,
    client_extras,
    has_custom_services,
    resource_extras,
    service_data_folder,
    service_helpers,
    service_names,
)
from factlint.api.python import (
    PythonSource,
    argument,
    definitions_among,
    find_symbols,
    installed_distributions,
    is_guarded,
    last_name,
    lookup_keyword,
    python_source,
)

from .findings import is_assigned_to, is_excused, part_span, report

UNKNOWN_AWS_NAME = Rule(
    "unknown-aws-name",
    "A service, method, keyword or error that boto3's service data does not have",
    """\
Checks the service in `boto3.client` and `boto3.resource`, a client's methods, paginators, waiters
and `exceptions`, a resource's members, and the keywords of both, against the installed data.

```python
boto3.client("s3").get_object(Bucket="logs", Path="today")  # the keyword is Key
```

Use the name from the service's API, or upgrade botocore if the operation is newer.

It cannot see clients that arrive as parameters, the members of collections, the keywords of helpers
such as `upload_file`, or the keys of nested dictionaries.
""",
)

_SESSIONS = ("boto3.Session", "boto3.session.Session", "botocore.session.get_session")
_CLIENT = "botocore.client.BaseClient"
_RESOURCE = "boto3.resources.base.ServiceResource"
_USUAL_KEYWORDS = ("service_name", "region_name", "endpoint_url", "config")
_MAKERS = ("client", "create_client", "resource")


@dataclass(frozen=True)
class _Handle:
    # Empty for a session.
    service: str = ""
    # The kind of resource, which is empty for the service's own. None for a client.
    resource: str | None = None


class _ClientTracer(Tracer[_Handle]):
    def of_call(self, source: PythonSource, call: ast.Call) -> _Handle | None:
        if last_name(call) in ("Session", "get_session"):
            return _Handle() if source.imported_name(call.func) in _SESSIONS else None
        if service := source.string(self.service_argument(source, call)):
            resource = "" if last_name(call) == "resource" else None
            return None if argument(call, 2, "api_version") else _Handle(service, resource)
        owner = self.of(source, call.func.value) if isinstance(call.func, ast.Attribute) else None
        if (
            owner
            and owner.resource is not None
            and (model := aws_service(self.truth, owner.service))
        ):
            holder = model.resources.get(owner.resource)
            made = holder.makers.get(last_name(call)) if holder else None
            return _Handle(owner.service, made) if made else None
        return None

    def service_argument(self, source: PythonSource, call: ast.Call) -> ast.expr | None:
        if (name := last_name(call)) not in _MAKERS:
            return None
        is_aws = source.imported_name(call.func) == f"boto3.{name}" or (
            isinstance(call.func, ast.Attribute) and self.of(source, call.func.value) == _Handle()
        )
        return argument(call, 0, "service_name") if is_aws else None


@validator(UNKNOWN_AWS_NAME, files=["*.py"], mentions=["boto", "lient", "s3", "S3"], priority=1)
def aws_clients(file: File, truth: Truth) -> Iterator[Finding]:
    is_used = truth.mentioning("boto3") or truth.mentioning("botocore")
    if not is_used or not service_names(truth) or has_custom_services(truth):
        return
    source, tracer = python_source(file), _ClientTracer(truth)
    for call in source.calls(*_MAKERS):
        if source.imported_name(call.func) == f"boto3.{last_name(call)}":
            yield from _check_shortcut(truth, source, call)
        match tracer.service_argument(source, call):
            case ast.Constant(str(name)) as given if name not in service_names(truth):
                if not is_guarded(truth, source, call, UnknownServiceError):
                    folder = service_data_folder(truth)
                    absent = Absent(name, "", _evidence(truth, folder), tuple(service_names(truth)))
                    span = part_span(source, given, name)
                    yield report(UNKNOWN_AWS_NAME, span, absent, f"AWS has no service {name}")
    for node, client in tracer.read_attributes(source):
        if service := client.service and aws_service(truth, client.service):
            if client.resource is None:
                found = list(_check_use(truth, source, node, service))
            else:
                found = list(_check_resource_use(truth, source, node, service, client.resource))
            if found and not is_excused(truth, source, node):
                yield from found


class UnknownServiceError(Exception):
    """Stands for botocore's own, which handlers name."""


class ParamValidationError(Exception):
    """Stands for botocore's own, which handlers name."""


class OperationNotPageableError(Exception):
    """Stands for botocore's own, which handlers name."""


# With the errors that each raises for an unknown name.
_HELPERS = {"get_paginator": (OperationNotPageableError, KeyError), "get_waiter": (ValueError,)}


def _check_shortcut(truth: Truth, source: PythonSource, call: ast.Call) -> Iterator[Finding]:
    """`boto3.client` passes its keywords to the default session's method of that name."""
    unusual = [k for k in call.keywords if k.arg and k.arg not in _USUAL_KEYWORDS]
    methods = find_symbols(truth, f"boto3.session.Session.{last_name(call)}") if unusual else ()
    for method in definitions_among(methods):
        for keyword in unusual:
            answer = lookup_keyword(truth, method, str(keyword.arg))
            if isinstance(answer, Absent) and not is_guarded(truth, source, call, TypeError):
                message = f"boto3.{method.name}() has no parameter {keyword.arg}"
                yield report(UNKNOWN_AWS_NAME, source.name_span(keyword), answer, message)


def _check_use(
    truth: Truth, source: PythonSource, node: ast.Attribute, service: Service
) -> Iterator[Finding]:
    def missing(span: Span, name: str, real: tuple[str, ...], message: str) -> Finding:
        absent = Absent(name, service.name, _evidence(truth, service.path), real)
        return report(UNKNOWN_AWS_NAME, span, absent, f"{message} {name}")

    name, call, parent = node.attr, source.call_of(node), source.parents[node]
    methods, extras = tuple(service.operations), client_extras(truth)
    if name == "exceptions" and isinstance(parent, ast.Attribute):
        known = (*service.exceptions, "ClientError", "from_code")
        if parent.attr not in known and not parent.attr.startswith("_"):
            span = source.name_span(parent)
            yield missing(span, parent.attr, known, f"the {service.name} client has no error")
    elif name in _HELPERS and call and isinstance(given := argument(call, 0), ast.Constant):
        kind, wanted = name.removeprefix("get_"), str(given.value)
        real = service_helpers(truth, service.name, f"{kind}s")
        if wanted not in real and not any(
            is_guarded(truth, source, call, e) for e in _HELPERS[name]
        ):
            span = part_span(source, given, wanted)
            yield missing(span, wanted, real, f"the {service.name} client has no {kind}")
    elif name in service.operations:
        yield from _check_keywords(truth, source, node, service, name)
    elif name not in extras.members and name[0] != "_" and not is_assigned_to(truth, _CLIENT, name):
        offered = (*methods, *extras.members)
        yield missing(
            source.name_span(node), name, offered, f"the {service.name} client has no method"
        )


def _check_resource_use(
    truth: Truth, source: PythonSource, node: ast.Attribute, service: Service, kind: str
) -> Iterator[Finding]:
    name, resource = node.attr, service.resources.get(kind)
    if not resource or name[0] == "_" or _has_own_handlers(truth):
        return
    real = resource.members | resource_extras(truth)
    if name in resource.actions:
        yield from _check_keywords(truth, source, node, service, resource.actions[name])
    elif name not in real and not resource.has(name):
        absent = Absent(name, service.name, _evidence(truth, service.path), tuple(sorted(real)))
        message = f"the {service.name} {kind or 'resource'} has no attribute {name}"
        if not is_assigned_to(truth, _RESOURCE, name):
            yield report(UNKNOWN_AWS_NAME, source.name_span(node), absent, message)


def _check_keywords(
    truth: Truth, source: PythonSource, node: ast.Attribute, service: Service, operation: str
) -> Iterator[Finding]:
    known, call = service.operations.get(operation), source.call_of(node)
    if known is None or call is None or _has_own_handlers(truth):
        return
    for keyword in call.keywords:
        is_known = keyword.arg in (None, *known, *client_extras(truth).keywords)
        if not is_known and not is_guarded(truth, source, keyword, ParamValidationError):
            absent = Absent(str(keyword.arg), service.name, _evidence(truth, service.path), known)
            message = f"{service.name} {node.attr}() has no parameter {keyword.arg}"
            yield report(UNKNOWN_AWS_NAME, source.name_span(keyword), absent, message)


def _has_own_handlers(truth: Truth) -> bool:
    """They can add members and parameters."""
    return bool(
        truth.mentioning("meta events register") or truth.mentioning("events register creating")
    )


def _evidence(truth: Truth, path: str) -> tuple[Evidence, ...]:
    botocore = installed_distributions(truth).get("botocore")
    return (Evidence(path, None, f"botocore {botocore.version if botocore else ''}".strip()),)
