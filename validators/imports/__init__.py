"""Imports, in statements and in strings, and the dependencies behind them."""

from .additions import unknown_dependencies
from .configured import unknown_configured_classes
from .entry_points import unknown_entry_points
from .exports import unknown_exports
from .loaders import unknown_loaded_names
from .patches import unknown_patch_targets
from .statements import unknown_imports
from .undeclared import undeclared_dependencies

__all__ = [
    "undeclared_dependencies",
    "unknown_configured_classes",
    "unknown_dependencies",
    "unknown_entry_points",
    "unknown_exports",
    "unknown_imports",
    "unknown_loaded_names",
    "unknown_patch_targets",
]
