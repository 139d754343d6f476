"""Imports of modules and names that do not exist."""

SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": "def net_price(): ...\n",
    "shop/stock.py": "class Shelf: ...\n",
}


def first_suggestions(report):
    return [finding.suggestions[0] for finding in report.findings]


def test_invented_modules_and_names_get_the_real_one_first(project):
    use = """
        import collections.abcs  # expect: unknown-module
        import request  # expect: unknown-module
        from jinja2 import JinjaEnvironment  # expect: unknown-import
        from jinja2 import Environment
        from shop.inventory import Shelf  # expect: unknown-module
        from shop.prices import get_net_price  # expect: unknown-import
        from shop.prices import net_price
        from django.db import ForeignKey  # expect: unknown-import
        from .price import net_price  # expect: unknown-module
        from .prices import Shelf  # expect: unknown-import
    """
    assert first_suggestions(project.edit({"shop/use.py": use}, SHOP)) == [
        "collections.abc",
        "requests",
        "Environment",
        "shop.stock",
        "net_price",
        "django.db.models.ForeignKey",
        ".prices",
        "shop.stock.Shelf",
    ]


def test_guarded_imports_pass(project):
    use = """
        import sys
        try:
            import ujson
            from shop.prices import gross_price
        except ImportError:
            import simplejson
        if sys.version_info >= (3, 12):
            from typing import override
        import orjson  # expect: unknown-module
    """
    project.edit({"shop/use.py": use}, SHOP)


def test_a_removal_strands_untouched_importers(project):
    use = """
        from shop.prices import net_price  # expect: unknown-import
        from shop.stock import Shelf  # expect: unknown-module
    """
    after = {"shop/prices.py": "def price(): ...\n", "shop/stock.py": None}
    report = project.edit(after, {**SHOP, "shop/use.py": use})
    assert [f.evidence[-1].path for f in report.findings] == ["shop/prices.py", "shop/stock.py"]


def test_a_module_that_only_reads_its_own_namespace_is_closed(project):
    filled = "def fill(space):\n    space['made'] = 1\n\nfill(globals())\n"
    use = """
        from filled import made
        from httpx import AsyncHTTPClient  # expect: unknown-import
        from sqlalchemy import Session  # expect: unknown-import
        from fastapi import JSONResponse  # expect: unknown-import
    """
    assert first_suggestions(project.edit({"use.py": use, "filled.py": filled})) == [
        "AsyncClient",
        "sqlalchemy.orm.Session",
        "fastapi.responses.JSONResponse",
    ]


def test_a_wrapper_may_share_the_name_of_a_package_that_users_install(project):
    script = "import {}.utils{}\nif __name__ == '__main__':\n    pass\n"
    before = {"app/__init__.py": "", "README.md": "First `pip install zorkbench`.\n"}
    after = {
        "app/zorkbench.py": script.format("zorkbench", ""),
        "app/zorkmark.py": script.format("zorkmark", "  # expect: unknown-module"),
    }
    project.edit(after, before)


def test_an_example_may_use_a_package_whose_names_another_module_happens_to_have(project):
    project.edit(
        {
            "examples/segments.py": "weights = [1]\n",
            "examples/maps/lines.py": "from geozork import weights\n",
            "examples/maps/areas.py": "from segment import weights  # expect: unknown-module\n",
        }
    )
