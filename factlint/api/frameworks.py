"""What frameworks derive: Django, SQLAlchemy, argparse and boto3."""

from factlint.truth.frameworks.aws import (
    Service,
    aws_service,
    client_extras,
    has_custom_services,
    resource_extras,
    service_data_folder,
    service_helpers,
    service_names,
)
from factlint.truth.frameworks.class_sources import class_text
from factlint.truth.frameworks.derived import is_derived_name
from factlint.truth.frameworks.django.additions import is_annotation
from factlint.truth.frameworks.django.apps import app_folders, lookup_migration, lookup_model
from factlint.truth.frameworks.django.contributions import (
    COMMANDS,
    LIBRARIES,
    lookup_contribution,
    lookup_template_word,
    offered_words,
)
from factlint.truth.frameworks.django.managers import lookup_method
from factlint.truth.frameworks.django.members import lookup_attribute
from factlint.truth.frameworks.django.models import django_bases, is_django_code
from factlint.truth.frameworks.django.paths import Use, broken_part, unknown_field
from factlint.truth.frameworks.django.removals import removed_model_names, removed_url_names
from factlint.truth.frameworks.django.settings import lookup_setting, uses_django
from factlint.truth.frameworks.django.sources import is_migration
from factlint.truth.frameworks.django.urls import lookup_url
from factlint.truth.frameworks.django.values import ModelTracer, Value, annotated, synchronous
from factlint.truth.frameworks.pandas import pandas_receivers
from factlint.truth.frameworks.sqlalchemy.mapping import (
    Mapped,
    as_mapped,
    lookup_mapped,
    mapped_named,
    related_class,
    uses_sqlalchemy,
)
from factlint.truth.frameworks.sqlalchemy.tables import all_mapped, lookup_column
from factlint.truth.frameworks.sqlalchemy.values import Entity, EntityTracer
from factlint.truth.frameworks.tracer import Tracer

__all__ = [
    "COMMANDS",
    "LIBRARIES",
    "Entity",
    "EntityTracer",
    "Mapped",
    "ModelTracer",
    "Service",
    "Tracer",
    "Use",
    "Value",
    "all_mapped",
    "annotated",
    "app_folders",
    "as_mapped",
    "aws_service",
    "broken_part",
    "class_text",
    "client_extras",
    "django_bases",
    "has_custom_services",
    "is_annotation",
    "is_derived_name",
    "is_django_code",
    "is_migration",
    "lookup_attribute",
    "lookup_column",
    "lookup_contribution",
    "lookup_mapped",
    "lookup_method",
    "lookup_migration",
    "lookup_model",
    "lookup_setting",
    "lookup_template_word",
    "lookup_url",
    "mapped_named",
    "offered_words",
    "pandas_receivers",
    "related_class",
    "removed_model_names",
    "removed_url_names",
    "resource_extras",
    "service_data_folder",
    "service_helpers",
    "service_names",
    "synchronous",
    "unknown_field",
    "uses_django",
    "uses_sqlalchemy",
]
