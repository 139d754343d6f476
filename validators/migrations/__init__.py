"""Uses of APIs that a newer version, or the team, has left behind."""

from .deprecations import deprecated_uses
from .packs import invalid_packs, stale_rules
from .uses import broken_rules

__all__ = ["broken_rules", "deprecated_uses", "invalid_packs", "stale_rules"]
