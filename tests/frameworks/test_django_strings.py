import pytest

RULES = (
    "unknown-url-name",
    "unknown-django-setting",
    "unknown-django-path",
    "unknown-django-migration",
)
TEMPLATE = """\
{% url 'home' %} {% url "shop:book-detail" book.pk %} {% url name %} {% url 'gone' as link %}
{# {% url 'gone' %} #} {% comment %}{% url 'gone' %}{% endcomment %} für
{% url 'shop:book-details' 1 %}
"""


def test_url_names_in_python(site, repairs):
    links = """
        from django.shortcuts import redirect
        from django.urls import NoReverseMatch, reverse

        def links():
            reverse("home"), reverse("shop:book-detail"), reverse("legal-terms"), redirect("/a/")
            reverse("admin:index"), reverse("admin:shop_book_change"), reverse("x", urlconf="u")
            reverse("book-detail")  # expect: unknown-url-name
            reverse("shop:home")  # expect: unknown-url-name
            reverse("admin:shop_novel_change")  # expect: unknown-url-name
            reverse("login")  # expect: unknown-url-name
            redirect("index")  # expect: unknown-url-name
            try:
                reverse("optional")
            except NoReverseMatch:
                pass
    """
    report = site.edit({"shop/links.py": links}, rules=RULES)

    assert (
        repairs(report).items() >= {"book-detail": "shop:book-detail", "shop:home": "home"}.items()
    )


@pytest.mark.parametrize("saved", [TEMPLATE, "\ufeff" + TEMPLATE.replace("\n", "\r\n")])
def test_url_names_in_templates(site, saved):
    path = "shop/templates/my page.html"

    report = site.edit({path: saved.encode()}, also=[(path, 3, "unknown-url-name")], rules=RULES)

    assert report.findings[0].span.column == 9
    assert report.findings[0].suggestions[0] == "shop:book-detail"


def test_names_of_routers(site):
    api = """
        from django.urls import reverse
        from rest_framework import decorators, routers

        class Books:
            @decorators.action(detail=True)
            def mark_read(self): ...

        api = routers.DefaultRouter()
        api.register("books", Books, basename="novel")
        api.register("reviews", Books)

        reverse("novel-list"), reverse("novel-mark-read"), reverse("review-detail")
        reverse("novels-list")  # expect: unknown-url-name
        reverse("novel-update")  # expect: unknown-url-name
    """
    site.edit({"shop/api.py": api}, rules=RULES)


def test_patterns_from_a_missing_package_may_have_any_name(site):
    urls = """
        from django.urls import include, path, reverse

        urlpatterns = [path("", include("allauth.urls"))]
        reverse("account_login")
    """
    site.edit({"site_config/urls.py": urls}, rules=["unknown-url-name"])


@pytest.mark.parametrize("old", ['name="book-detail"', 'app_name = "shop"'])
def test_a_renamed_url_or_namespace_strands_templates(site, old):
    urls = (site.root / "shop/urls.py").read_text().replace(old, old[:-1] + 's"')
    page = {"shop/templates/a.html": "{% url 'shop:book-detail' %} expect: unknown-url-name\n"}

    site.edit({"shop/urls.py": urls}, before=page, rules=RULES)


def test_dotted_paths_in_settings(site, repairs):
    settings = """
        ROOT_URLCONF = "site_config.url"  # expect: unknown-django-path
        INSTALLED_APPS = [
            "django.contrib.admin",
            "django.contrib.session",  # expect: unknown-django-path
            "shop.apps.StoreConfig",  # expect: unknown-django-path
            "shops",  # expect: unknown-django-path
        ]
        MIDDLEWARE = ["django.middleware.common.CommonMiddleware"]
        MIDDLEWARE += ["django.middleware.csrf.CSRFMiddleware"]  # expect: unknown-django-path
        DATABASES = {
            "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"},
            "old": {"ENGINE": "django.db.backends.postgresql_psycopg2"},
            "other": {"ENGINE": "django.db.backends.postgres"},  # expect: unknown-django-path
        }
    """
    report = site.edit({"site_config/settings.py": settings}, rules=RULES)

    wanted = {"session": "sessions", "shops": "shop", "postgres": "postgresql"}
    assert repairs(report).items() >= wanted.items()


def test_a_declared_app_need_not_be_installed(site):
    site.edit(
        {
            "requirements.txt": "django\ndjango-cors-headers\n",
            "site_config/settings.py": "INSTALLED_APPS = ['corsheaders']\n",
        },
        rules=RULES,
    )


def test_settings_that_nothing_defines(site, repairs):
    reader = """
        from django.conf import settings

        settings.PAGE_SIZE, settings.DEFAULT_FROM_EMAIL, settings.configured
        settings.DEFAULT_PAGE_SIZE  # expect: unknown-django-setting
        if hasattr(settings, "OPTIONAL"):
            settings.OPTIONAL
    """
    report = site.edit({"shop/reader.py": reader}, rules=RULES)

    assert repairs(report) == {"DEFAULT_PAGE_SIZE": "PAGE_SIZE"}


def test_settings_from_a_file_outside_the_repository_are_unknown(site):
    site.edit(
        {
            "site_config/settings.py": "INSTALLED_APPS = []\nfrom .local import *\n",
            "shop/reader.py": "from django.conf import settings\nsettings.TOKEN\n",
        },
        rules=RULES,
    )


def test_migration_parents(site, repairs):
    migration = """
        from django.db import migrations

        class Migration(migrations.Migration):
            replaces = [("shop", "0002_old")]
            dependencies = [
                ("shop", "0001_initial"),
                ("shop", "0002_old"),
                ("auth", "0012_alter_user_first_name_max_length"),
                ("auth", "__first__"),
                ("not_installed", "0001_initial"),
                ("shop", "0001_init"),  # expect: unknown-django-migration
                ("auth", "0099_email"),  # expect: unknown-django-migration
            ]
    """
    report = site.edit({"shop/migrations/0003_new.py": migration}, rules=RULES)

    assert repairs(report)["0001_init"] == "0001_initial"


def test_a_deleted_migration_strands_its_child(site):
    child = 'dependencies = [("shop", "0001_initial")]  # expect: unknown-django-migration\n'

    site.edit(
        {"shop/migrations/0001_initial.py": None},
        before={"shop/migrations/0002_child.py": child},
        rules=RULES,
    )


def test_a_missing_debugging_tool_hides_no_name(site):
    urls = """
        from django.conf import settings
        from django.urls import include, path, reverse

        urlpatterns = []
        if settings.DEBUG:
            urlpatterns += [path("__debug__/", include("debug_toolbar.urls"))]
        reverse("home")  # expect: unknown-url-name
    """
    site.edit({"site_config/urls.py": urls}, rules=["unknown-url-name"])
