"""Names that frameworks derive: Django, Flask, SQLAlchemy, Pydantic, argparse, click and more."""

from .arguments import argparse_destinations
from .aws import aws_clients
from .click import click_parameters
from .django_apps import management_commands, template_words
from .django_labels import model_labels
from .django_migrations import migration_parents
from .django_options import django_options
from .django_queries import django_models
from .django_settings import django_paths, django_settings
from .django_urls import url_names_in_python, url_names_in_templates
from .flask import endpoints_in_python, endpoints_in_templates
from .mocks import mock_assertions
from .pydantic import pydantic_fields
from .sqlalchemy import sqlalchemy_links, sqlalchemy_members

__all__ = [
    "argparse_destinations",
    "aws_clients",
    "click_parameters",
    "django_models",
    "django_options",
    "django_paths",
    "django_settings",
    "endpoints_in_python",
    "endpoints_in_templates",
    "management_commands",
    "migration_parents",
    "mock_assertions",
    "model_labels",
    "pydantic_fields",
    "sqlalchemy_links",
    "sqlalchemy_members",
    "template_words",
    "url_names_in_python",
    "url_names_in_templates",
]
