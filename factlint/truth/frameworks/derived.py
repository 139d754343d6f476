"""Names that a framework makes, although no source spells them."""

from __future__ import annotations

from factlint.truth.frameworks.aws import is_aws_name
from factlint.truth.frameworks.django.names import is_django_name
from factlint.truth.frameworks.django.sources import is_migration
from factlint.truth.frameworks.joined import is_grouped_option, is_key_column, is_served_by_prefix
from factlint.truth.frameworks.options import is_option_name
from factlint.truth.frameworks.plotting import is_artist_alias
from factlint.truth.frameworks.protobuf import is_message_field
from factlint.truth.truth import Truth

# Code generators and loaders turn the words of these files into attributes.
_DEFINITION_FILES = (".proto", ".thrift", ".fbs", ".capnp", ".avsc", ".wsdl", ".xsd", ".ui", ".kv")


def is_derived_name(truth: Truth, name: str, user: str = "") -> bool:
    """Whether some object may have this attribute because a framework derives it.

    `user` is the path of the file that reads it. Given that, the fields of past migrations
    count only for migrations.
    """
    return (
        any(path.endswith(_DEFINITION_FILES) for path in truth.mentioning(name))
        or is_option_name(truth, name)
        or is_django_name(truth, name, not user or is_migration(user))
        or is_grouped_option(truth, name)
        or is_key_column(truth, name)
        or is_served_by_prefix(truth, name)
        or is_message_field(truth, name)
        or is_artist_alias(truth, name)
        or is_aws_name(truth, name)
    )
