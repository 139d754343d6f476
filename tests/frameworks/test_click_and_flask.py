import pytest

VIEWS = """
    from flask import Blueprint, Flask

    app = Flask(__name__)
    auth = Blueprint("auth", __name__)

    @app.route("/")
    def index(): ...

    @auth.post("/in", endpoint="enter")
    def login(): ...
"""
LINKS = """
    from flask import url_for

    url_for("index"), url_for("auth.enter"), url_for("static"), url_for("admin.users")
    url_for("home")  # expect: unknown-flask-endpoint
    url_for("auth.sign_in")  # expect: unknown-flask-endpoint
"""


def test_endpoints(project):
    page = "{{ url_for('index') }}\n{{ url_for('start') }} {# expect: unknown-flask-endpoint #}\n"
    project.edit({"links.py": LINKS, "templates/a.html": page}, {"views.py": VIEWS})


def test_a_renamed_view_strands_its_links(project):
    page = "{{ url_for('index') }} {# expect: unknown-flask-endpoint #}\n"
    before = {"views.py": VIEWS, "templates/a.html": page}
    project.edit({"views.py": VIEWS.replace("index", "home")}, before)


def test_rules_that_code_adds_may_have_any_endpoint(project):
    pages = "from views import app\nfor name in input():\n    app.add_url_rule(name, name)\n"
    links = 'from flask import url_for\nurl_for("terms")\n'
    project.edit({"links.py": links}, {"views.py": VIEWS, "pages.py": pages})


def test_an_extension_that_is_not_installed_may_add_any_endpoint(project):
    api = "from flask_restx import Api\nfrom views import auth\nApi(auth)\n"
    links = 'from flask import url_for\nurl_for("auth.specs")\n'
    project.edit({"links.py": links}, {"views.py": VIEWS, "api.py": api})


def test_the_options_of_a_command(project, repairs):
    commands = """
        import click

        @click.group()
        @click.option("-v", "--verbose/--quiet")
        @click.option("--from", "source")
        @click.option("--trace", expose_value=False)
        def cli(verbose, source): ...

        @cli.command()
        @click.argument("input-file")
        @click.option("-o", "--out-dir")  # expect: unknown-click-parameter
        def build(input_file, output): ...

        @cli.command()
        @click.option("--out-dir")
        def clean(**options): ...
    """
    assert repairs(project.edit({"commands.py": commands})) == {"out_dir": "output"}


def test_a_command_whose_values_are_taken_on_their_way(project):
    commands = """
        import click

        @click.command()
        @click.option("--name", is_eager=True)
        @click.option("--all", callback=lambda context, *_: context.params.pop("name"))
        def show(all): ...
    """
    project.edit({"commands.py": commands})


@pytest.mark.parametrize(
    "adding",
    [
        'app.get("/home")(make_view())',
        '@app.route("/", **options())\ndef page(): ...',
        "from healthcheck import HealthCheck\nHealthCheck(app)",
    ],
)
def test_other_ways_to_add_an_endpoint(project, adding):
    before = {"views.py": VIEWS, "more.py": f"from views import app  # flask\n{adding}\n"}
    project.edit({"links.py": 'from flask import url_for\nurl_for("home")\n'}, before)


def test_a_library_links_to_the_views_of_its_users(project):
    links = 'from flask import url_for\nurl_for("home")\n'
    project.edit({"lib/links.py": links}, {"tests/test_app.py": VIEWS})


def test_only_markup_names_an_endpoint(project):
    page = """
        <code>url_for('home')</code> {% raw %}{{ url_for('home') }}{% endraw %}
        {#
          {{ url_for('home') }}
        #}
        {{ link(
            url_for('home')) }} {# expect: unknown-flask-endpoint #}
    """
    project.edit({"templates/a.html": page}, {"views.py": VIEWS})
