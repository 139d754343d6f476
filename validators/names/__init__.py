"""Python names: members, keywords, arguments, choices, keys, variables and abstract methods."""

from .abstracts import unimplemented_methods
from .arguments import wrong_arguments
from .attributes import unknown_attributes
from .choices import unknown_choices
from .copies import copied_fields
from .implied import implied_attributes
from .keys import unknown_keys
from .keywords import unknown_keywords
from .operators import missing_operators
from .patterns import unfilled_fields, unknown_groups
from .variables import undefined_names

__all__ = [
    "copied_fields",
    "implied_attributes",
    "missing_operators",
    "undefined_names",
    "unfilled_fields",
    "unimplemented_methods",
    "unknown_attributes",
    "unknown_choices",
    "unknown_groups",
    "unknown_keys",
    "unknown_keywords",
    "wrong_arguments",
]
