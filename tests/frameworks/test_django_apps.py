import pytest

MANAGE = """
    import sys
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
"""
TAGS = """
    from django import template

    register = template.Library()

    @register.filter
    def money(value): ...
"""
APP = {
    "manage.py": MANAGE,
    "shop/management/commands/sync_books.py": "",
    "shop/templatetags/shop_tags.py": TAGS,
}
JOBS = """
    from django.core.management import call_command

    call_command("migrate"), call_command("createsuperuser"), call_command("sync_books")
    call_command("sync_titles")  # expect: unknown-target
"""


def test_commands(site, repairs):
    script = """
        python manage.py help && python manage.py --version && ./manage.py sync_books
        python manage.py make_migrations  # expect: unknown-target
        ./manage.py seed  # expect: unknown-target
    """
    report = site.edit({"jobs.py": JOBS, "run.sh": script}, APP)

    assert repairs(report)["make_migrations"] == "makemigrations"


def test_a_deleted_command_strands_its_callers(site):
    callers = {
        "jobs.py": JOBS.replace("sync_titles", "sync_books").replace(
            ', call_command("sync_books")', ""
        ),
        "run.sh": "python manage.py sync_books  # expect: unknown-target\n",
    }
    site.edit({"shop/management/commands/sync_books.py": None}, APP | callers)


def test_an_app_that_is_not_installed_may_bring_anything(site):
    local = 'INSTALLED_APPS = []\nINSTALLED_APPS += ["django_extensions"]\n'
    after = {
        "run.sh": "python manage.py shell_plus\n",
        "shop/templates/a.html": "{% load highlighting %}{{ code|highlight }}",
    }
    site.edit(after, APP | {"site_config/local_settings.py": local})


@pytest.mark.parametrize(
    "naming",
    [
        {"site_config/dev.py": 'EXTRAS = ["silk"]\nINSTALLED_APPS = [*EXTRAS]\n'},
        {"requirements-dev.txt": "django-extensions\n"},
    ],
)
def test_other_signs_of_an_app_that_is_not_installed(site, naming):
    site.edit({"run.sh": "python manage.py shell_plus\n"}, APP | naming)


@pytest.mark.parametrize(
    "offering",
    [
        {
            "shop/templatetags/more.py": "from django.template.defaulttags import register\n"
            "@register.filter\ndef price_tag(value): ...\n"
        },
        {"shop/templatetags/shop_tags.py": "register.filter(prices.price_tag)\n"},
        {"shop/templatetags/shop_tags.py": 'register.filter(f"{kind}_tag", show)\n'},
        {"site_config/dev.py": 'OPTIONS = {"builtins": ["shop.components"]}\n'},
    ],
)
def test_other_ways_to_offer_a_filter(site, offering):
    site.edit({"shop/templates/a.html": "{% load shop_tags %}{{ a|price_tag }}"}, APP | offering)


def test_jinja_may_have_a_csrf_token_too(site):
    settings = 'TEMPLATES = [{"BACKEND": "django_jinja.backend.Jinja2"}]\n'
    after = {
        "shop/templates/a.jinja": "{% csrf_token %}{% macro price() %}{% endmacro %}",
        "shop/templates/b.html": "{% load i18n %}{% macro %} {# expect: unknown-django-tag #}",
    }
    site.edit(after, APP | {"site_config/dev.py": settings})


def test_a_relation_from_a_model_whose_base_is_not_installed(site):
    models = """
        from django.db import models
        from ordered_model.models import OrderedModel

        class Quote(OrderedModel):
            book = models.ForeignKey("shop.Book", models.CASCADE, related_name="quotes")
    """
    user = """
        from shop.models import Book

        Book.objects.get().quotes
        Book.objects.get().citations  # expect: unknown-django-member
    """
    site.edit({"shop/report.py": user}, {"quotes/models.py": models})


def test_libraries_tags_and_filters(site, repairs):
    page = """
        {% load shop_tags i18n %}{% load intcomma from humanize %}
        {% for book in books %}{{ book.price|money|default:"a|b"|intcomma }}{% empty %}{% endfor %}
        {% blocktranslate count n=1 %}a{% plural %}b{% endblocktranslate %}
        {% verbatim %}{{ price|currency }}{% endverbatim %}
        {{ price|currency }} {# expect: unknown-django-tag #}
        {% static "a.css" %} {# expect: unknown-django-tag #}
    """
    after = {
        "shop/templates/page.html": page,
        "shop/templates/old.html": "{% load staticfiles %} {# expect: unknown-django-tag #}",
        "shop/templates/jinja.html": "{% set price = 1|round %}",
    }
    report = site.edit(after, APP)

    assert (
        repairs(report).items() >= {"static": "{% load static %}", "staticfiles": "static"}.items()
    )


def test_the_rows_of_a_generic_view(site):
    views = """
        from django.views.generic import DetailView, ListView
        from shop.models import Book

        class Books(ListView):
            model = Book

            def get_queryset(self):
                books = super().get_queryset().filter(title="a")
                return books.filter(name="a")  # expect: unknown-django-field

        class One(DetailView):
            queryset = Book.objects.annotate(rank=1)

            def get(self, request):
                self.get_object().rank, self.get_queryset().order_by("rank")
                self.get_object().isbn  # expect: unknown-django-member

        class Ranked:
            def get_queryset(self): ...

        class Best(Ranked, ListView):
            model = Book

            def get_queryset(self):
                return super().get_queryset().order_by("place")
    """
    site.edit({"shop/views.py": views})
