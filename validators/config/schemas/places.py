"""Where in a document a schema has each key."""

from __future__ import annotations

from typing import Any

ANY = "*"
Keys = tuple[str, ...]


def key_places(schema: Any, start: Any = None) -> dict[str, list[Keys]]:
    """The tables that may hold each key, shallowest first. A shared definition counts once."""
    places: dict[str, list[Keys]] = {}
    seen = set()
    pending: list[tuple[Keys, Any]] = [((), start or schema)]
    for keys, part in pending:
        if isinstance(part, list):
            pending += [(keys, branch) for branch in part]
        elif isinstance(part, dict) and id(part) not in seen:
            seen.add(id(part))
            for name, inner in part.get("properties", {}).items():
                places.setdefault(name, []).append(keys)
                pending.append(((*keys, name), inner))
            unnamed = [part.get("additionalProperties"), part.get("items")]
            pending.append(((*keys, ANY), [*unnamed, *part.get("patternProperties", {}).values()]))
            pending += [
                (keys, part.get(word)) for word in ("allOf", "anyOf", "oneOf", "then", "else")
            ]
            pending.append((keys, _target(schema, part.get("$ref"))))
    return places


def _target(schema: Any, reference: object) -> Any:
    if not isinstance(reference, str) or not reference.startswith("#/"):
        return None
    for step in reference.split("/")[1:]:
        schema = schema.get(step) if isinstance(schema, dict) else None
    return schema
