"""Python names: attributes, methods, keywords, arguments and variables."""

from .arguments import wrong_arguments
from .attributes import unknown_attributes
from .keywords import unknown_keywords
from .variables import undefined_names

__all__ = ["undefined_names", "unknown_attributes", "unknown_keywords", "wrong_arguments"]
