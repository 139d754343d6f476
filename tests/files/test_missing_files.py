"""Python that reads a path which is not there."""

import pytest

RULES = ("missing-path",)
DATA = {"shop/__init__.py": "", "shop/data/rates.csv": "a\n", "config/production.env": "A=1\n"}


def test_each_way_of_reading(project):
    code = """
        import configparser, json, os, pkgutil
        from importlib import resources
        from pathlib import Path
        import pandas as pd
        from dotenv import load_dotenv

        HERE = Path(__file__).parent
        open(HERE / "data" / "rates.csv")
        open(HERE / "rates.csv")  # expect: missing-path
        open(HERE / "data" / "Rates.csv")  # expect: missing-path
        open(os.path.join(os.path.dirname(__file__), "fees.csv"), "rb")  # expect: missing-path
        (HERE / "data/taxes.csv").read_text()  # expect: missing-path
        (HERE / "assets").iterdir()  # expect: missing-path
        pd.read_csv("shop/data/rates.csv")
        pd.read_csv("data/rates.csv")
        pd.read_csv("data/prices.csv")  # expect: missing-path
        pd.read_csv("https://example.com/prices.csv")
        pd.read_sql("prices", None)
        load_dotenv("config/production.env")
        load_dotenv("config/prod.env")  # expect: missing-path
        load_dotenv(".env")
        configparser.ConfigParser().read("optional.ini")
        resources.files("shop").joinpath("data/rates.csv").read_text()
        resources.files("shop").joinpath("data/old.csv").read_text()  # expect: missing-path
        pkgutil.get_data("shop", "data/rates.csv")
        pkgutil.get_data(__name__, "rates.json")  # expect: missing-path
        open("/etc/hosts")
        open("path/to/file.txt")
        """
    report = project.edit({"shop/money.py": code}, DATA, rules=RULES)

    assert report.findings[0].claim == "shop/rates.csv"
    assert report.findings[0].suggestions[0] == "shop/data/rates.csv"


def test_absences_that_the_code_allows_for(project):
    code = """
        import contextlib, os, subprocess, urllib.request
        from pathlib import Path

        HERE = Path(__file__).parent

        def outputs(mode):
            open(HERE / "out.txt", "w")
            (HERE / "log.txt").open(mode)
            (HERE / "out.txt").read_text()
            subprocess.run(["tool", "-o", "made.json"])
            open("made.json")
            archive = HERE / "fetched.zip"
            urllib.request.urlretrieve("https://example.com", archive)
            open(archive)
            os.makedirs(HERE / "cache")
            open(HERE / "cache" / "entry")
            open(HERE / "built.txt")
            open(HERE / "state.json")

        def guarded():
            if (HERE / "a.txt").exists():
                open(HERE / "a.txt")
            if (HERE / "data").exists():
                open(HERE / "data" / "b.txt")  # expect: missing-path
            with contextlib.suppress(OSError):
                open(HERE / "c.txt")
            try:
                open(HERE / "d.txt")
            except FileNotFoundError:
                pass
            try:
                open(HERE / "e.txt")  # expect: missing-path
            except Exception:
                print("no", HERE / "e.txt")

        def provided(name, path="theirs.toml"):
            open(HERE / "local" / "mine.json")
            open(HERE / "secrets.toml")
            open(HERE / f"{name}.json")
            open(path)
        """
    before = {
        **DATA,
        ".gitignore": "local/\n",
        "shop/secrets.example.toml": "",
        "Makefile": "all:\n\tdate > shop/built.txt\n",
        "shop/save.py": "def save(folder):\n    (folder / 'state.json').write_text('')\n",
    }
    project.edit({"shop/money.py": code}, before, rules=RULES)


def test_a_path_is_claimed_where_it_is_spelled(project):
    before = {
        **DATA,
        "shop/loading.py": """
            from pathlib import Path
            DATA = Path(__file__).parent / "data"
            def load_table(name):
                return _read(DATA / f"{name}.csv")
            def _read(path):
                return path.read_text()
            """,
    }
    after = {
        "shop/places.py": """
            from shop.loading import DATA
            FEES = DATA / "fees.csv"  # expect: missing-path
            UNREAD = DATA / "unread.csv"
            """,
        "shop/money.py": """
            from shop import places
            from shop.loading import load_table
            open(places.FEES)
            places.FEES.read_text()
            load_table("rates")
            load_table("prices")  # expect: missing-path
            """,
    }
    project.edit(after, before, rules=RULES)


def test_a_renamed_file_strands_its_readers(project):
    before = {
        **DATA,
        "shop/places.py": """
            from pathlib import Path
            DATA = Path(__file__).parent / "data"
            RATES = DATA / "rates.csv"  # expect: missing-path
            def load_table(name):
                return (DATA / f"{name}.csv").read_text()
            """,
        "shop/money.py": "from shop.places import RATES\nopen(RATES)\n",
        "shop/tables.py": """
            from shop.places import load_table
            load_table("rates")  # expect: missing-path
            """,
    }
    after = {"shop/data/rates.csv": None, "shop/data/fx.csv": "a\n"}

    report = project.edit(after, before, rules=RULES)

    assert {finding.suggestions[0] for finding in report.findings} == {"shop/data/fx.csv"}


def test_a_changed_folder_constant_strands_other_modules(project):
    places = "from pathlib import Path\nDATA = Path(__file__).parent / '{}'\n"
    reader = "from shop.places import DATA\nopen(DATA / 'rates.csv')  # expect: missing-path\n"
    before = {**DATA, "shop/places.py": places.format("data"), "shop/money.py": reader}
    project.edit({"shop/places.py": places.format("tables")}, before, rules=RULES)


@pytest.mark.parametrize(
    ("path", "prelude", "mark"),
    [
        ("script.py", "", "expect: missing-path"),
        ("script.py", "import os; os.chdir('/tmp')", ""),
        ("shop/cli.py", "", "warn: missing-path"),
        ("examples/demo.py", "", ""),
    ],
)
def test_whose_working_directory_it_is(project, path, prelude, mark):
    before = {**DATA, "pyproject.toml": "[build-system]\nrequires = []\n"}
    project.edit({path: f"{prelude}\nopen('input.txt')  # {mark}\n"}, before, rules=RULES)


def test_a_string_that_named_a_file_is_held_to_it(project):
    code = """
        import vendor
        vendor.plot("rates.csv")  # expect: missing-path
        vendor.draw("{}")  # expect: missing-path
        vendor.draw("elsewhere.svg")
        vendor.draw(vendor.scratch() / "rates.csv")
        assert vendor.name() == "rates.csv"
        vendor.build("setup.py")
        """
    before = {
        **DATA,
        "shop/logo.svg": "",
        "setup.py": "",
        "shop/charts.py": code.format("logo.svg"),
    }
    after = {
        "shop/data/rates.csv": None,
        "shop/data/fx.csv": "a\n",
        "setup.py": None,
        "shop/charts.py": code.format("brand.svg"),
    }

    report = project.edit(after, before, rules=RULES)

    assert [f.suggestions[0] for f in report.findings] == ["shop/data/fx.csv", "shop/logo.svg"]


def test_a_malformed_ignore_pattern_spoils_no_other(project):
    code = "open('local/a.txt')\nopen('b.txt')  # expect: missing-path\n"
    project.edit({"script.py": code}, {".gitignore": "[d-S]\nlocal/\n"}, rules=RULES)


def test_settings_constructors_and_defaults(project):
    before = {
        **DATA,
        "manage.py": "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')",
        "shop/settings.py": "import pathlib\nHOME = pathlib.Path(__file__).parent",
    }
    code = """
        from django.conf import settings
        open(settings.HOME / "data/rates.csv")
        open(settings.HOME / "data/fees.csv")  # expect: missing-path
        class Table:
            def __init__(self, path="shop/data/taxes.csv"):  # expect: missing-path
                self.rows = open(path)
        Table("shop/data/rates.csv")
        Table("shop/data/prices.csv")  # expect: missing-path
        """
    project.edit({"shop/money.py": code}, before, rules=RULES)


def test_a_test_that_only_raises_does_not_excuse_a_removal(project):
    code = """
        from pathlib import Path
        def rates():
            path = Path(__file__).parent / "data/rates.csv"  # expect: missing-path
            if not path.exists():
                raise FileNotFoundError(path)
            return path.read_text()
        def options():
            path = Path("config/production.env")
            return path.read_text() if path.exists() else ""
        """
    after = dict.fromkeys(["shop/data/rates.csv", "config/production.env"])
    project.edit(after, {**DATA, "shop/money.py": code}, rules=RULES)


def test_a_manuals_listing_may_leave_a_file_to_its_reader(project):
    code = (
        "from pathlib import Path\nopen(Path(__file__).parent / 'notes.md')  # {}: missing-path\n"
    )
    after = {"docs_src/one.py": code.format("warn"), "examples/one.py": code.format("expect")}
    project.edit(after, rules=RULES)


def test_a_script_given_to_an_interpreter_must_exist(project):
    code = """
        import subprocess, sys
        subprocess.run(["bash", "scripts/deploy.sh"])  # expect: missing-path
        subprocess.check_call([sys.executable, "scripts/seeds.py"])  # expect: missing-path
        subprocess.run([sys.executable, "scripts/seed.py"])
        subprocess.run(["bash", "scripts/other.sh"], cwd="/srv")
        subprocess.run(["bash", "-c", "ls"])
    """
    project.edit({"main.py": code}, {"scripts/seed.py": ""})


def test_a_source_distribution_may_omit_files(project):
    code = """
        from pathlib import Path

        HERE = Path(__file__).parent
        (HERE / "pictures" / "logo.png").read_bytes()
        (HERE / "data" / "rate.csv").read_text()  # expect: missing-path
    """
    project.edit(before={**DATA, "PKG-INFO": "Name: shop\n"}, after={"shop/load.py": code})


def test_a_folder_that_the_caller_gives_replaces_the_default(project):
    code = """
        from pathlib import Path
        HERE = Path(__file__).parent

        def load(name, folder=None):
            folder = folder or HERE / "first"
            return open(folder / name)

        load("a.csv"), load("b.csv", HERE / "second")
        load("a.csv", HERE / "second")  # expect: missing-path
    """
    project.edit({"main.py": code}, {"first/a.csv": "", "second/b.csv": ""})


def test_a_choice_of_whichever_path_exists(project):
    code = """
    from pathlib import Path

    HERE = Path(__file__).parent
    deep = HERE / "data/rates.csv"
    (deep if deep.exists() else HERE / "rates.csv").read_text()
    (HERE / "rates.csv").read_text()  # expect: missing-path
    """
    project.edit({"shop/rates.py": code}, DATA, rules=RULES)
