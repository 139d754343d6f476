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
