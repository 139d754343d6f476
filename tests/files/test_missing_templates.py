"""Django, Flask and Jinja templates that do not exist."""

RULES = ("missing-template",)
SETTINGS = """
    from pathlib import Path
    INSTALLED_APPS = ["django.contrib.admin", "shop"{}]
    TEMPLATES = [{{"DIRS": [Path(__file__).parent / "layouts"], "APP_DIRS": True}}]
    """
DJANGO = {
    "site/settings.py": SETTINGS.format(""),
    "site/layouts/base.html": "",
    "shop/__init__.py": "",
    "shop/templates/shop/list.html": "",
}


def test_django(project):
    views = """
        from django.shortcuts import render
        from django.template import TemplateDoesNotExist, loader
        from django.views.generic import TemplateView

        def pages(request, name):
            render(request, "shop/list.html")
            render(request, "base.html")
            render(request, "admin/login.html")
            render(request, f"shop/{name}.html")
            render(request, "list.html")  # expect: missing-template
            loader.render_to_string("shop/mail.txt")  # expect: missing-template
            try:
                loader.get_template("shop/optional.html")
            except TemplateDoesNotExist:
                pass

        class Detail(TemplateView):
            template_name = "shop/detail.html"  # expect: missing-template

        class Mail:
            template_name = "welcome"
        """
    page = """
        {% extends "admin/base_site.html" %}
        {% include "./list.html" %}
        {% include "shop/row.html" with a=1 %} expect: missing-template
        {% include "shop/"|add:name %}
        {# {% include "shop/old.html" %} #}
        {% comment %}{% include "shop/old.html" %}{% endcomment %}
        """
    after = {"shop/views.py": views, "shop/templates/shop/page.html": page}

    report = project.edit(after, DJANGO, rules=RULES)

    assert (
        next(f for f in report.findings if f.claim == "list.html").suggestions[0]
        == "shop/list.html"
    )


def test_an_app_that_is_not_installed_may_bring_templates(project):
    page = """
        {% extends "account/base.html" %}
        {% include "shop/row.html" %} expect: missing-template
        """
    before = {**DJANGO, "site/settings.py": SETTINGS.format(', "allauth.account"')}
    before["site/layouts/account/login.html"] = ""

    report = project.edit({"shop/templates/shop/page.html": page}, before, rules=RULES)

    assert any("account/base.html may come from" in u.reason for u in report.unchecked)


def test_jinja_and_starlette(project):
    code = """
        import jinja2
        from fastapi.templating import Jinja2Templates

        mail = jinja2.Environment(loader=jinja2.FileSystemLoader("mail"))
        mail.get_template("hello.j2")
        mail.get_template("bye.j2")  # expect: missing-template
        pages = Jinja2Templates(directory="mail")

        def view(request, folder):
            pages.TemplateResponse(request, "hello.j2")
            pages.TemplateResponse(request, "home.html")  # expect: missing-template
            jinja2.Environment(loader=jinja2.DictLoader({})).get_template("any.html")
        """
    hello = """
        {% include "signature.j2" ignore missing %}
        {% from "macros.j2" import button %} expect: missing-template
        {% raw %}{% include "shown.j2" %}{% endraw %}
        """
    project.edit({"app.py": code, "mail/hello.j2": hello}, rules=RULES)


def test_a_renamed_template_strands_python_and_templates(project):
    before = {
        "app.py": """
            from flask import Flask, render_template
            app = Flask(__name__)
            render_template("base.html")  # expect: missing-template
            """,
        "templates/base.html": "",
        "templates/home.html": '{% extends "base.html" %} expect: missing-template',
        "docs/_theme/page.html": '{% extends "base.html" %}',
    }
    project.edit({"templates/base.html": None, "templates/layout.html": ""}, before, rules=RULES)


def test_a_part_of_the_name_that_subclasses_fill_in(project):
    views = """
        from flask import Flask, render_template

        app = Flask(__name__)

        class Listing:
            kind = ""

            def get(self):
                render_template("lists.html")  # expect: missing-template
                return render_template(f"{self.kind}_list.html")

        class Notes(Listing):
            kind = "note"
    """
    project.edit({"app.py": views}, {"templates/note_list.html": "", "templates/list.html": ""})
