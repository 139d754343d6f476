"""Names that are held in strings."""

import pytest

SHOP = {
    "shop/__init__.py": "",
    "shop/clock.py": "def today(): ...\n",
    "shop/mail.py": "class Mailer:\n    def send(self): ...\n\nmailer = Mailer()\n",
    "shop/report.py": """
        import os
        from typing import TYPE_CHECKING
        from shop.clock import today
        if TYPE_CHECKING:
            from shop.mail import Mailer
        def main(): ...
    """,
}


def first_suggestions(report):
    return [finding.suggestions[0] for finding in report.findings if finding.suggestions]


def test_patch_targets(project):
    test = """
        from unittest import mock
        from unittest.mock import patch
        import pytest
        from shop import mail, report

        MODULE = "shop.report"

        def check(mocker, monkeypatch, client):
            patch("shop.report.today")
            patch("shop.report.get_today")  # expect: unknown-reference
            mock.patch("shop.reports.today")  # expect: unknown-reference
            mocker.patch(f"{MODULE}.os.path.exist")  # expect: unknown-reference
            patch("shop.mail.mailer.send_mail")  # expect: unknown-reference
            patch.object(mail.Mailer, "send_all")  # expect: unknown-reference
            monkeypatch.setattr(report, "todays", None)  # expect: unknown-reference
            patch("report.today")  # expect: unknown-reference
            with monkeypatch.context() as m:
                m.setattr("shop.clock.to_day", None)  # expect: unknown-reference
            patch("shop.report.Mailer")  # expect: unknown-reference
            patch.multiple("shop.report", today=1, zzz=1)  # expect: unknown-reference
            monkeypatch.setattr("shop.report.open", None)  # expect: unknown-reference
            patch("shop.report.open")
            patch("shop.report.os.path.exists")
            patch.dict("os.environ", {})
            patch.object(mail.mailer, "send")
            patch.object(client, "anything")
            patch("shop.report.extra", create=True)
            monkeypatch.setattr(report, "more", 1, raising=False)
            client.patch("shop.nothing")
            with pytest.raises(AttributeError):
                patch("shop.report.nothing").start()
    """
    assert first_suggestions(project.edit({"tests/checks.py": test}, SHOP))[:8] == [
        "shop.report.today",
        "shop.report.today",
        "shop.report.os.path.exists",
        "shop.mail.mailer.send",
        "send",
        "today",
        "shop.report.today",
        "shop.clock.today",
    ]


def test_a_name_bound_only_for_type_checkers_cannot_be_imported(project):
    use = """
        from typing import TYPE_CHECKING
        from shop.report import Mailer  # expect: unknown-import
        if TYPE_CHECKING:
            from shop.report import Mailer
    """
    report = project.edit({"shop/use.py": use}, SHOP)
    assert first_suggestions(report) == ["shop.mail.Mailer"]


def test_loaders_exports_and_logging(project):
    code = """
        import importlib
        import uvicorn
        from .clock import today

        __all__ = ["today", "mail", "tomorrow"]  # expect: unknown-reference
        importlib.import_module("shop.mail")
        importlib.import_module(".mail", __package__)
        importlib.import_module(".mails", __package__)  # expect: unknown-reference
        importlib.import_module("shop.mail.Mailer")  # expect: unknown-reference
        importlib.import_module("ujson")
        uvicorn.run("shop.report:main")
        uvicorn.run("report:main")
        uvicorn.run("shop.report:app")  # expect: unknown-reference
        LOGGING = {
            "handlers": {
                "a": {"class": "logging.handlers.RotatingFileHandler"},
                "b": {"class": "logging.RotatingFileHandler"},  # expect: unknown-reference
            },
        }
        BUTTON = {"class": "btn.primary"}
    """
    settings = """
        PIPELINES = {"shop.mail.Mailer": 1, "shop.mail.Sender": 2}  # expect: unknown-reference
        METRIC = "shop.mail.sent"
    """
    in_yaml = """
        version: 1
        handlers:
          a: {class: logging.StreamHandler}
          b: {class: logging.ConsoleHandler}  # expect: unknown-reference
    """
    after = {"shop/__init__.py": code, "shop/settings.py": settings, "logging.yml": in_yaml}
    report = project.edit(after, {**SHOP, "requirements.txt": "uvicorn\n"})
    assert "logging.handlers.RotatingFileHandler" in first_suggestions(report)


ENTRY_POINTS = {
    "pyproject.toml": '[project.scripts]\na = "shop.clock:today"\nb = "shop.report:main [cli]"\n',
    "setup.cfg": "[options.entry_points]\nconsole_scripts =\n    b = shop.report:main\n",
    "setup.py": 'dict(entry_points={"console_scripts": [\n"a=shop",\n"b=shop.report:main"]})\n',
}


@pytest.mark.parametrize("path", ENTRY_POINTS)
def test_a_rename_strands_an_entry_point(project, path):
    after = {"shop/report.py": "def main_report(): ...\n"}
    before = {**SHOP, path: ENTRY_POINTS[path]}
    report = project.edit(after, before, also=[(path, 3, "unknown-reference")])
    assert first_suggestions(report) == ["shop.report:main_report"]


def test_a_dropped_import_strands_the_patch_of_it(project):
    test = """
        from unittest.mock import patch
        from shop import report
        patch.object(report, "today")  # expect: unknown-reference
    """
    project.edit({"shop/report.py": "from shop import clock\n"}, {**SHOP, "tests/a.py": test})


@pytest.mark.parametrize(
    ("requires", "backend", "repair"),
    [
        ("hatchling", "hatchling.build", None),
        ("hatchling", "hatchling.backend", "hatchling.build"),
        ("poetry-core", "poetry.core.api", "poetry.core.masonry.api"),
        ("setuptools", "hatchling.build", "setuptools.build_meta"),
        ("setuptools", "setuptools.build_meta:__legacy__", None),
        ("hatch-vcs", "hatchling.build", None),
        ("whey", "whey", None),
    ],
)
def test_build_backends(project, requires, backend, repair):
    text = f'[build-system]\nrequires = ["{requires}"]\nbuild-backend = "{backend}"\n'
    also = [("pyproject.toml", 3, "unknown-reference")] if repair else []
    report = project.edit({"pyproject.toml": text}, also=also)
    assert first_suggestions(report) == ([repair] if repair else [])


def migration(revision, parents):
    return f'revision: str = "{revision}"\ndown_revision = {parents}\n'


def test_alembic_parents(project):
    before = {"db/001_start.py": migration("aa11", None), "db/002.py": migration("bb22", '"aa11"')}
    after = {
        "db/003.py": migration("cc33", '("bb22", "001_start")  # expect: unknown-revision'),
        "db/004.py": migration("dd44", '"previous"  # expect: unknown-revision'),
    }
    assert first_suggestions(project.edit(after, before)) == ["aa11", "cc33"]


def test_deleting_a_migration_strands_its_child(project):
    before = {
        "db/001.py": migration("aa11", None),
        "db/002.py": migration("bb22", '"aa11"'),
        "db/003.py": migration("cc33", '"bb22"  # expect: unknown-revision'),
        "db/004.py": migration("dd44", '"cc33"'),
    }
    assert first_suggestions(project.edit({"db/002.py": None}, before)) == ["aa11"]


def test_a_package_inside_a_folder_of_the_same_name(project):
    source = """
    from unittest.mock import patch
    patch("server.api.start")
    patch("server.apis.start")  # expect: unknown-reference
    """
    before = {
        "server/__init__.py": "",
        "server/pyproject.toml": '[project]\nname = "server"\n',
        "server/server/__init__.py": "",
        "server/server/api.py": "def start(): ...\n",
    }
    project.edit({"server/tests/test_api.py": source}, before)
