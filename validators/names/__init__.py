"""Python names: attributes, methods, keywords and variables."""

from .attributes import unknown_attributes

__all__ = ["unknown_attributes"]
