"""Imports: the modules and names that they ask for, and the dependencies behind them."""

from .statements import unknown_imports

__all__ = ["unknown_imports"]
