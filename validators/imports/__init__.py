"""Imports: the modules and names that they ask for, and the dependencies behind them."""

from .additions import unknown_dependencies
from .statements import unknown_imports
from .undeclared import undeclared_dependencies

__all__ = ["undeclared_dependencies", "unknown_dependencies", "unknown_imports"]
