"""Imports against declared dependencies, and declared dependencies against the index."""

import base64
import http.server
import json
import os
import threading

import pytest

from support.environments import environment_with


def pyproject(*dependencies, rest=""):
    lines = "".join(
        '    "{}",  {}{}\n'.format(*(part.strip() for part in dependency.partition("#")))
        for dependency in dependencies
    )
    return f'[project]\nname = "shop"\ndependencies = [\n{lines}]\n{rest}'


def shop(*dependencies, rest=""):
    return {"pyproject.toml": pyproject(*dependencies, rest=rest), "shop/__init__.py": ""}


def reasons(report):
    return [entry.reason for entry in report.unchecked]


def test_only_shipped_code_answers_for_an_undeclared_import(project):
    use = """
        import typing
        import jinja2
        import flask
        import pytest
        import yaml  # expect: undeclared-dependency
        try:
            import lxml
        except ImportError:
            lxml = None
        if typing.TYPE_CHECKING:
            import numpy

        def parse():
            from lxml import etree
    """
    elsewhere = dict.fromkeys(["tests/test_a.py", "docs/conf.py", "scripts/a.py"], "import yaml\n")
    before = shop("Flask", rest='[dependency-groups]\ndev = ["pytest"]\n')
    report = project.edit({"shop/use.py": use, **elsewhere}, before)
    assert report.findings[0].suggestions == ("pyyaml",)


def test_an_extra_pulls_in_its_packages(project):
    project.edit({"shop/a.py": "import dotenv  # expect: undeclared-dependency"}, shop("flask"))
    project.edit({"shop/a.py": "", "shop/b.py": "import dotenv"}, shop("flask[dotenv]"))


def test_a_project_that_declares_nothing_is_left_alone(project):
    project.edit({"shop/a.py": "import yaml\n"}, {"pyproject.toml": "", "shop/__init__.py": ""})


def test_removing_a_dependency_strands_its_importers(project):
    use = "import click\nimport yaml  # expect: undeclared-dependency\n"
    project.edit(shop("click"), {**shop("click", "pyyaml"), "shop/use.py": use})


def test_a_script_is_held_to_its_own_list(project):
    script = """
        # /// script
        # dependencies = ["click"]
        # ///
        import click
        import yaml  # warn: undeclared-dependency
    """
    project.edit({"scripts/report.py": script}, shop("pyyaml"))


def test_declared_but_not_installed_is_unchecked_under_any_import_name(project):
    use = """
        import bs4
        import frobnicate
        from sklearn import svm
        import request  # expect: unknown-module
    """
    before = shop("beautifulsoup4", "scikit-learn", "python-frobnicate")
    assert reasons(project.edit({"shop/use.py": use}, before)) == [
        f"{name} is declared but not installed"
        for name in ("beautifulsoup4", "python-frobnicate", "scikit-learn")
    ]


def test_an_unknown_distribution_may_hold_any_module_but_a_known_one_may_not(project):
    assert reasons(project.edit({"shop/a.py": "import roadrunner"}, shop("acme-birds")))
    project.edit({"shop/b.py": "import coyote  # expect: unknown-module"}, shop("scikit-learn"))


def test_a_real_package_that_nothing_asks_for(project):
    after = {
        "shop/use.py": "import bs4  # expect: unknown-module\n",
        "tests/test_use.py": "import freezegun  # expect: unknown-module\n",
        "examples/plot.py": "import matplotlib\n",
        "shop/charts.py": "import altair\n",
        "README.md": "For charts, run `pip install altair`.\n",
    }
    report = project.edit(after, shop("click"))
    assert "beautifulsoup4" in report.findings[0].message


def test_a_documented_package_that_is_imported_on_request_is_optional(project):
    use = """
        def shell():
            import IPython
            import bpython  # expect: unknown-module
    """
    report = project.edit({"shop/use.py": use, "README.md": "IPython works too.\n"}, shop("click"))
    assert report.findings[0].suggestions == ()


def test_a_folder_that_shares_a_missing_package_s_name_is_not_that_package(project):
    after = {"examples/celery/__init__.py": "", "examples/celery/a.py": "from celery import Celery"}
    assert reasons(project.edit(after, shop("celery"))) == ["celery is declared but not installed"]


def test_namespace_packages_are_judged_part_by_part(project):
    project.python = environment_with("protobuf==5.29.5", "googleapis-common-protos==1.70.0")
    use = """
        from google.cloud import storage
        from google.protobuf import message
        from google.protobuf import messages  # expect: unknown-import
        from google.rpc import code_pb2  # expect: undeclared-dependency
    """
    extra = '[project.optional-dependencies]\ncloud = ["google-cloud-storage"]\n'
    report = project.edit({"shop/use.py": use}, shop("protobuf", rest=extra))
    assert reasons(report) == ["google-cloud-storage is declared but not installed"]


def test_an_environment_older_than_the_declaration_proves_nothing(project):
    report = project.edit({"shop/use.py": "from jinja2 import Novelty\n"}, shop("jinja2>=9"))
    assert reasons(report) == ["jinja2 9 is declared but 3.1.6 is installed"]


def test_a_new_dependency_that_is_neither_installed_nor_locked_is_a_warning(project):
    lock = '[[package]]\nname = "locked-only"\nversion = "1.0"\n'
    after = pyproject(
        "old-fault",
        "click",
        "locked-only",
        "only-there; sys_platform == 'nowhere'",
        "own @ https://example.com/own.zip",
        "yaml  # warn: unknown-dependency",
        "six>=99  # warn: unknown-dependency",
    )
    report = project.edit({"pyproject.toml": after, "uv.lock": lock}, shop("old-fault"))
    assert report.findings[0].suggestions[0] == "pyyaml"


@pytest.fixture
def index():
    """The address of an index on the loopback interface, and the requests that it got."""
    asked = []
    pages = {
        "/simple/left-pad/": json.dumps({"files": [{"filename": "left_pad-1.2-py3-none-any.whl"}]}),
        "/simple/right-pad/": '<a href="../../f/right_pad-2.0.tar.gz#sha256=0">x</a>',
    }

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["Authorization"]))
            page = pages.get(self.path, "")
            self.send_response(200 if page else 500 if "flaky" in self.path else 404)
            kind = "application/vnd.pypi.simple.v1+json" if page[:1] == "{" else "text/html"
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(page.encode())

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.fixture
def only_loopback(monkeypatch):
    """An environment in which no index but the test's own is configured."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return {"PIP_CONFIG_FILE": os.devnull, "XDG_CONFIG_HOME": os.environ["XDG_CONFIG_HOME"]}


def test_online_a_name_or_a_version_that_the_index_lacks_is_an_error(project, index, only_loopback):
    host, asked = index
    environ = {**only_loopback, "PIP_INDEX_URL": f"http://me:hunter2@{host}/simple"}
    after = shop(
        "click",
        "Left_Pad>=1",
        "flaky",
        "right-pad>=3  # expect: unknown-dependency",
        "centre-pad  # expect: unknown-dependency",
    )
    project.write(after)
    assert not project.report(environ=environ).errors and not asked

    report = project.edit(after, shop("click"), online=True, environ=environ)

    assert report.findings[0].suggestions == ("2.0",)
    assert reasons(report) == [f"flaky was not looked up: {host} answered 500"]
    assert {login for _, login in asked} == {f"Basic {base64.b64encode(b'me:hunter2').decode()}"}
    assert "hunter2" not in repr(report)


def test_online_uses_the_index_that_the_file_names(project, index, only_loopback):
    listing = f"-i http://{index[0]}/simple/\nleft-pad\nno-pad  # expect: unknown-dependency\n"
    project.edit({"requirements.txt": listing}, online=True, environ=only_loopback)


def test_plugins_and_extras_files_declare_what_they_bring(project):
    project.edit(
        before={
            **shop(rest='[dependency-groups]\ntest = ["pytest-zorkinfra", "pytest-redis"]'),
            "requirements/extras/queue.txt": "celery\n",
        },
        after={
            "shop/queue.py": "import kombu\nimport zork_queue  # expect: unknown-module\n",
            "tests/test_a.py": "import zorkinfra\nimport zork_other  # expect: unknown-module\n",
        },
    )


def test_a_manuals_snippet_imports_its_readers_modules(project):
    project.edit(
        before={**shop(), "shop/jobs.py": "def run(): ...\n", "docs/src/db.py": ""},
        after={
            "docs/src/threads.py": """
            from yourmodule import run
            from .models import User
            from .db import session  # expect: unknown-import
            from shopp.jobs import run  # expect: unknown-module
            """,
            "examples/server.py": "from zorkrpc.server import Server\n",
            "examples/threads.py": "from yourmodule import run  # expect: unknown-module\n",
        },
    )


def test_a_namesake_in_another_project_does_not_hide_a_packages_own_names(project):
    project.edit(
        before={
            "tests/__init__.py": "",
            "tests/helpers.py": "ready = 1\n",
            "plugin/pyproject.toml": "",
            "plugin/tests/__init__.py": "",
        },
        after={"tests/test_a.py": "from tests.helpers import ready, set  # expect: unknown-import"},
    )


def test_a_scripts_missing_dependency_may_bring_in_any_module(project):
    header = '# /// script\n# dependencies = ["{}"]\n# ///\n'
    project.edit(
        {
            "tools/map.py": header.format("streamlit") + "import pydeck\n",
            "tools/get.py": header.format("requests") + "import pydeck  # expect: unknown-module\n",
        }
    )


def test_a_missing_package_brings_in_its_own_parts(project):
    source = "import gradio_client\nimport radio_client  # expect: unknown-module\n"
    manifest = '[project]\nname = "a"\ndependencies = ["gradio"]\n'
    project.edit({"app.py": source}, {"pyproject.toml": manifest})


def test_a_build_script_is_one_in_any_folder(project):
    source = "import Cython"
    project.edit({"src/setup.py": source, "src/fast.py": f"{source}  # expect: unknown-module"})


def test_a_bare_address_declares_the_package_that_it_is_named_for(project):
    addresses = """
        git+https://example.com/team/zork-tools.git@main
        https://example.com/team/frob/archive/40ff.zip
        https://example.com/files/2026/quux_web-0.1-py3-none-any.whl
    """
    source = (
        "import zork_tools\nimport frob\nimport quux_web\nimport team  # expect: unknown-module"
    )
    project.edit({"app.py": source}, {"requirements.txt": addresses})
