import pytest

SITE = {
    "manage.py": "import django\n",
    "site_config/__init__.py": "",
    "site_config/settings.py": """
        ROOT_URLCONF = "site_config.urls"
        INSTALLED_APPS = ["django.contrib.admin", "django.contrib.auth", "shop.apps.ShopConfig"]
        PAGE_SIZE = 20
    """,
    "site_config/urls.py": """
        from django.contrib import admin
        from django.urls import include, path
        from shop import pages

        urlpatterns = [
            path("admin/", admin.site.urls),
            path("", pages.page, name="home"),
            path("shop/", include("shop.urls")),
            *[path(n, pages.page, name=f"legal-{n}") for n in ("terms", "privacy")],
        ]
    """,
    "shop/__init__.py": "",
    "shop/apps.py": "from django.apps import AppConfig\n\nclass ShopConfig(AppConfig): ...\n",
    "shop/pages.py": "def page(request): ...\n",
    "shop/urls.py": """
        from django.urls import path
        from . import pages

        app_name = "shop"
        urlpatterns = [path("<int:pk>/", pages.page, name="book-detail")]
    """,
    "shop/migrations/__init__.py": "",
    "shop/migrations/0001_initial.py": "",
    "shop/models.py": """
        from django.conf import settings
        from django.db import models

        class Dated(models.Model):
            added = models.DateTimeField()
            owner = models.ForeignKey(
                settings.AUTH_USER_MODEL, models.CASCADE, related_name="%(class)s_owned"
            )

            class Meta:
                abstract = True

        class Author(models.Model):
            name = models.CharField(max_length=50)
            details = models.JSONField()

        class BookQuerySet(models.QuerySet):
            def in_print(self):
                return self.filter(status="p")

        class Book(Dated):
            title = models.CharField(max_length=50)
            status = models.CharField(choices=[("p", "In print")])
            author = models.ForeignKey(Author, models.CASCADE, related_name="books")
            tags = models.ManyToManyField("Tag")
            objects = BookQuerySet.as_manager()

            @property
            def label(self):
                return self.title

        class Ebook(Book):
            size = models.IntegerField()

        class RecentManager(models.Manager):
            def get_queryset(self):
                return super().get_queryset().annotate(uses=models.Count("book"))

            def popular(self):
                return self.order_by("-uses")

        class Tag(models.Model):
            word = models.SlugField(primary_key=True)
            objects = RecentManager()

        class Review(models.Model):
            book = models.ForeignKey("shop.Book", models.CASCADE)
            stars = models.IntegerField()
    """,
}


@pytest.fixture
def site(project):
    """A Django project with one app, committed."""
    project.commit(SITE)
    return project


@pytest.fixture
def repairs():
    """The first suggestion for each claim of a report."""
    return lambda report: {f.claim: f.suggestions[0] for f in report.findings if f.suggestions}
