import pytest

MOVIES = """
    from typing import TypedDict

    class Movie(TypedDict):
        title: str
        release_year: int

    class Sequel(Movie):
        part: int

    def tag(movie: Movie):
        movie["tag"] = "new"
"""


@pytest.mark.parametrize("engine", ["ty", "pyright"])
def test_reads_of_a_typed_dict(project, engine):
    user = """
        import json
        from movies import Movie

        def show(movie: Movie, other: Movie, text):
            movie["title"], movie["part"], movie["tag"], movie.get("rating")
            movie["name"]  # expect: unknown-key
            if "score" in movie:
                movie["score"]
            match movie:
                case {"cast": _}:
                    movie["cast"]
            other[text] = other["computed"]
            parsed: Movie = json.loads(text)
            parsed["budget"]  # warn: unknown-key
    """
    before = {"movies.py": MOVIES, "factlint.toml": f'engine = "{engine}"\n'}
    project.edit({"app.py": user}, before)


def test_an_extra_key_passes_unless_another_was_meant(project):
    user = """
        from movies import Movie

        def make(movie: Movie) -> Movie:
            movie["cache_hint"] = True
            movie["released_year"] = 1  # warn: unknown-key
            full: Movie = {"title": "", "release_year": 1, "release_years": [1]}
            failed: Movie = {"error": "not found"}
            unread: Movie = {"name": "", "release_year": full["release_year"]}  # warn: unknown-key
            return {"title": "", "year_release": 1}  # expect: unknown-key
    """
    project.edit({"app.py": user}, {"movies.py": MOVIES})


def test_a_renamed_key_strands_its_readers(project):
    user = """
        from movies import Movie, stats

        def year(movie: Movie):
            return movie["release_year"]  # expect: unknown-key
    """
    other = 'from movies import stats\nstats()["failed"]  # expect: unknown-key\n'
    movies = MOVIES + '\n    def stats():\n        return {"failed": 0}\n'
    after = movies.replace("release_year", "year").replace("failed", "errors")
    project.edit({"movies.py": after}, {"movies.py": movies, "app.py": user, "other.py": other})


def test_dictionaries_that_are_written_out(project):
    lib = """
        LIMITS = {"small": 1}
        PLUGINS = {"core": 1}

        def register(name):
            PLUGINS[name] = 2

        def stats(is_full):
            if is_full:
                return {"total": 1, "slow": 0}
            result = {"total": 1}
            return result

        def merged(more):
            return {"total": 1, **more}
    """
    user = """
        from lib import LIMITS, PLUGINS, merged, stats

        LIMITS["small"], PLUGINS["extra"], stats(True)["slow"], merged({})["more"]
        LIMITS["medium"]  # expect: unknown-key

        class Ledger:
            def summary(self):
                return {"paid": 1}

            def show(self):
                self.summary()["paid"]
                self.summary()["due"]  # expect: unknown-key

        def report(fill):
            found, filled = stats(True), stats(True)
            counts = stats(True)
            counts["errors"]  # expect: unknown-key
            handed = stats(True)
            fill(handed)
            return handed["errors"]
    """
    project.edit({"app.py": user}, {"lib.py": lib})


def test_the_groups_of_a_pattern(project):
    user = r"""
        import re
        from dates import DATE

        def read(text, pattern):
            if found := DATE.match(text):
                found["year"], found.group(0, 2), pattern.match(text).group("day")
                found.group("day")  # expect: unknown-key
                found[3]  # expect: unknown-key
            for pair in re.finditer(r"(\w+)=(?:\w+)", text):
                pair.group(1)
                pair.span(2)  # expect: unknown-key
    """
    dates = 'import re\nDATE = re.compile(r"(?P<year>\\d+)-(\\d+)")\n'
    project.edit({"app.py": user}, {"dates.py": dates})


def test_the_fields_of_a_format_string(project):
    user = """
        from texts import HELLO

        HELLO.format(name="", spare=1), HELLO.format(**{}), "{} {{}} {x.real}".format(1, x=2)
        HELLO.format(user="")  # expect: wrong-arguments
        "{} {}".format(1)  # expect: wrong-arguments
    """
    project.edit({"app.py": user}, {"texts.py": 'HELLO = "Hello {name}"\n'})


def test_keys_that_come_by_other_ways(project):
    user = """
        from movies import Movie

        QUERY = "SELECT title, budget FROM movies"
        COLUMNS = ("title", "rank")

        def fill(row, field):
            row[field] = 1

        def show(movie: Movie, merged: Movie, more):
            fill(movie, "score")
            merged |= more
            movie["budget"], movie["rank"], movie["score"], movie["studio"], merged["any"]
            is_rated = "rating" in movie
            if is_rated:
                movie["rating"]
            if movie.keys() >= more:
                movie["sales"]
            movie["length"]  # expect: unknown-key
    """
    project.edit({"app.py": user}, {"movies.py": MOVIES, "movies.csv": "title,studio\n"})


def test_what_is_replaced_from_outside_may_have_anything(project):
    lib = """
        import re

        WELCOME = "{name} {place}"

        class Reader:
            line = re.compile("")
            word = re.compile("")

            def __init__(self):
                self.maker = ""
                self.label = ""

            def options(self):
                return {"a": 1}

            def read(self, text):
                self.options()["b"], self.line.match(text).group(1), self.maker()
                self.word.match(text).group(1)  # expect: unknown-key
                self.label()  # expect: unknown-attribute

        def count():
            seen = {"a": 1}

            def table():
                return seen

            table()["b"] = 2
            return seen["b"]
    """
    user = """
        import re
        import lib

        reader = lib.Reader()
        reader.options, reader.line, reader.maker = lambda: {"b": 1}, re.compile("(a)"), dict
        lib.WELCOME = "{name}"
        lib.WELCOME.format(name="")
    """
    project.edit({"lib.py": lib, "app.py": user})


def test_keywords_that_the_annotation_leaves_out(project):
    app = """
        from typing import TypedDict, Unpack

        class Style(TypedDict, total=False):
            color: str

        def draw(**kwargs: Unpack[Style]):
            kwargs["size"]
            kwargs["weight"]  # expect: unknown-key

        draw(size=1)
        draw(colour="")  # expect: unknown-keyword
    """
    project.edit({"app.py": app})
