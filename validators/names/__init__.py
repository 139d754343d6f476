"""Python names: attributes, methods, keywords, arguments, variables and abstract methods."""

from .abstracts import unimplemented_methods
from .arguments import wrong_arguments
from .attributes import unknown_attributes
from .keywords import unknown_keywords
from .variables import undefined_names

__all__ = [
    "undefined_names",
    "unimplemented_methods",
    "unknown_attributes",
    "unknown_keywords",
    "wrong_arguments",
]
