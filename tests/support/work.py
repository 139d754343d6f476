"""Random changes to the sample project."""

from support import sample
from support.environments import install

# In each file, either word may stand in the other's place. One of them makes a claim true.
SWAPS = [
    ("shop/prices.py", "def total", "def subtotal"),
    ("shop/prices.py", "Basket", "Trolley"),
    ("shop/prices.py", "rate", "ratio"),
    ("shop/prices.py", "def main", "def start"),
    ("shop/prices.py", "RETRIES = 3", "TRIES = 4"),
    ("config/app.yaml", "size", "sise"),
    ("config/app.json", "limit", "limt"),
    (".env.example", "REGION", "REGON"),
    ("Makefile", "\nlint:", "\ndeploy:"),
    ("AGENTS.md", "# Rules", "# Conventions"),
    ("compose.yaml", "  db:", "  database:"),
    ("pyproject.toml", ">=3.11", ">=3.9"),
    ("pyproject.toml", '"pyyaml"', '"six"'),
    (".dockerignore", "tests/", "shop/"),
    ("tests/test_prices.py", "def basket", "def trolley"),
]
MOVES = [
    ("shop/prices.py", "shop/stock.py"),
    ("shop/templates/index.html", "shop/templates/basket.html"),
    ("config/app.yaml", "config/gone.yaml"),
    ("config", "settings"),
    ("shop", "store"),
]
PACKAGES = ["six==1.17.0", "six==1.10.0", "PyYAML==6.0.5", "Flask==3.1.3"]
USES_PACKAGES = "import six, yaml\n\nsix.ensure_text, six.gone, yaml.gone\n"


class Work:
    """The things that an agent does to a project."""

    def __init__(self, project, choose):
        self.project, self.root, self.choose = project, project.root, choose

    def edit(self):
        name, one, other = self.choose.choice(SWAPS)
        if (path := self.root / name).exists():
            text = path.read_text(encoding="utf-8")
            swapped = text.replace(one, other) if one in text else text.replace(other, one)
            path.write_text(swapped, encoding="utf-8")

    def rename(self):
        one, other = (self.root / name for name in self.choose.choice(MOVES))
        if one.exists() != other.exists():
            one.rename(other) if one.exists() else other.rename(one)

    def delete(self):
        (self.root / self.choose.choice(sorted(sample.FILES))).unlink(missing_ok=True)

    def restore(self):
        names = self.choose.sample(sorted(sample.FILES), 8)
        self.project.write({name: sample.FILES[name].encode() for name in names})

    def commit(self):
        self.project.commit()

    def checkout(self):
        commit = self.choose.choice(self.project.git("rev-list", "--reflog").split())
        self.project.git("reset", "-q", self.choose.choice(["--hard", "--soft"]), commit)

    def install(self):
        install(self.project.python, self.choose.choice(PACKAGES))
