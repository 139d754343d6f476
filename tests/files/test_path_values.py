"""The static evaluator of Python path expressions."""

import pytest

from factlint.api.paths import path_values
from factlint.api.python import python_source
from factlint.changes.change import against_head
from factlint.engine.check import Options, start_run
from factlint.engine.workspace import Workspace

PRELUDE = """
import os, pathlib, importlib.resources as resources
from os.path import abspath, dirname, join
from pathlib import Path
import shop
from shop.places import DATA, Places, Settings, in_data
HERE = Path(__file__).resolve().parent
"""
PLACES = """
from dataclasses import dataclass
from pathlib import Path
DATA = Path(__file__).parents[1] / "data"
def in_data(name, suffix=".csv"):
    return DATA / f"{name}{suffix}"
class Places:
    logs = DATA / "logs"
    def __init__(self):
        self.cache = self.logs / "cache"
    @property
    def index(self):
        return self.cache / "index"
@dataclass
class Settings:
    file: str = "settings.toml"
"""


def evaluated(project, code):
    """What `probe(...)` is given: `/` starts an anchored path, and `?` ends a default."""
    files = {"shop/__init__.py": "", "shop/places.py": PLACES, "shop/web/app.py": PRELUDE + code}
    project.write(files)
    with Workspace(project.root) as workspace:
        change = against_head(workspace.repository, workspace.working_tree())
        truth = start_run(workspace, change, Options()).truth(change.after)
        source = python_source(truth.file("shop/web/app.py"))
        values = path_values(truth, source, source.calls("probe")[0].args[0])
    return ["/" * v.is_anchored + v.path + "?" * v.is_default for v in values]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("probe('./a/../b.txt')", ["b.txt"]),
        ("probe(HERE / 'a' / 'b.txt')", ["/shop/web/a/b.txt"]),
        ("probe(HERE.parent.parent)", ["/"]),
        ("probe(HERE.parents[2] / 'x')", []),
        ("probe(join(dirname(abspath(__file__)), os.pardir, 'a'))", ["/shop/a"]),
        ("probe(dirname(__file__) + '/a')", ["/shop/web/a"]),
        ("probe('%s/a' % HERE)", ["/shop/web/a"]),
        ("probe(pathlib.Path(__file__).with_suffix('.sql'))", ["/shop/web/app.sql"]),
        ("probe(Path(__file__).with_name('a'))", ["/shop/web/a"]),
        ("probe(Path.cwd() / 'a')", ["a"]),
        ("probe(Path.home() / 'a')", []),
        ("probe('/etc/hosts')", []),
        ("probe('https://example.com/a')", []),
        ("probe(DATA / 'a')", ["/data/a"]),
        ("probe(in_data('a'))", ["/data/a.csv"]),
        ("probe(in_data('a', '.tsv'))", ["/data/a.tsv"]),
        ("probe(Places().logs)", ["/data/logs"]),
        ("places = Places()\nprobe(places.index)", ["/data/logs/cache/index"]),
        ("settings = Settings()\nprobe(settings.file)", ["settings.toml?"]),
        ("probe(Path(shop.__file__).parent / 'a')", ["/shop/a"]),
        ("probe(resources.files('shop') / 'a')", ["/shop/a"]),
        ("probe(resources.files(__package__).joinpath('a', 'b'))", ["/shop/web/a/b"]),
        ("probe(resources.files('json') / 'a')", []),
        ("probe(os.environ.get('FILE', 'a'))", ["a?"]),
        ("def f(name): probe(HERE / f'{name}.json')", ["/shop/web/*.json"]),
        ("def f(name): probe(HERE / name / '..' / 'a')", []),
        ("def f(path='a'): probe(path)", ["a?"]),
        ("for name in ('a', 'b'): probe(name)", ["a", "b"]),
        ("p = 'a'\np = HERE / p\nprobe(p)\np = 'c'", ["/shop/web/a"]),
        ("p = 'a'\nif os.name: p = 'b'\nprobe(p)", ["a?", "b?"]),
        ("p = HERE\np /= 'a'\nprobe(p)", ["/shop/web?"]),
        ("names = {'a': 'b'}\nprobe(names['a'])", ["b?"]),
        ("def f(): return f()\nprobe(f())", []),
    ],
)
def test_expression(project, code, expected):
    assert evaluated(project, code) == expected
