"""What frameworks derive: Django, SQLAlchemy, argparse and boto3."""

from factlint.truth.frameworks.derived import is_derived_name

__all__ = [
    "is_derived_name",
]
