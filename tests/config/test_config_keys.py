import pytest

APP_YAML = """
    http:
      timeout_seconds: 30
      retries: 5
      # proxy: http://localhost
    database:
      host: db
      password: hunter2
    workers:
      - {name: a, queue: fast}
      - {name: b, queue: slow, burst: 2}
    backend: local
"""
LOADER = """
    import functools
    from pathlib import Path

    import yaml

    ROOT = Path(__file__).parent.parent


    @functools.cache
    def load(path=ROOT / "app.yaml"):
        with open(path) as stream:
            return yaml.safe_load(stream) or {}


    CONFIG = load()


    def setting(key, default=None):
        value = CONFIG
        for part in key.split("."):
            if part not in value:
                return default
            value = value[part]
        return value


    class Settings:
        def __init__(self, path):
            self._path = Path(path)
            self._data = self._read()

        def _read(self):
            return yaml.safe_load(self._path.read_text())

        @property
        def http(self):
            return self._data["http"]

        def get(self, key, default=None):
            return self._data.get(key, default)

        def __getitem__(self, key):
            return self._data[key]
"""
BASE = {"app.yaml": APP_YAML, "app/__init__.py": "", "app/conf.py": LOADER}
RULES = ("unknown-config-key", "guessed-config-value")


def test_keys_are_followed_through_functions_attributes_and_modules(project):
    code = """
        from app import conf
        from app.conf import CONFIG, Settings, load, setting

        CONFIG["http"]["timeout_seconds"], conf.CONFIG["backend"], load()["database"]["host"]
        CONFIG["http"]["timeout"]  # expect: unknown-config-key
        conf.CONFIG["cache"]["size"]  # expect: unknown-config-key
        load()["database"]["port"]  # expect: unknown-config-key
        setting("http.retries"), setting("http.verify", True)
        setting("database.hostname")  # expect: unknown-config-key
        settings = Settings("app.yaml")
        settings.http["retries"], settings["backend"], settings.get("colour")
        settings.http["verify"]  # expect: unknown-config-key
        settings["colour"]  # expect: unknown-config-key
        settings.get("db")  # expect: unknown-config-key
        settings["http"]["verify"]  # expect: unknown-config-key
        for worker in CONFIG["workers"]:
            worker["queue"], worker["burst"]
            worker["priority"]  # expect: unknown-config-key

        class Client:
            def __init__(self, config):
                self.config = config

            def send(self):
                self.config["retries"]
                return self.config["host"]  # expect: unknown-config-key

        Client(CONFIG["http"])

        def elsewhere(path, payload):
            return load(path)["anything"], payload["anything"], Settings(path)["anything"]
    """
    report = project.edit({"app/main.py": code}, BASE, rules=RULES)

    first = report.findings[0]
    assert first.message == "app.yaml has no key timeout under http"
    assert first.suggestions[0] == "timeout_seconds"
    assert (first.evidence[0].path, first.evidence[0].line) == ("app.yaml", 2)
    assert "database.host" in report.findings[-1].suggestions


def test_optional_reads_fail_only_as_near_misses(project):
    code = """
        from app.conf import CONFIG

        CONFIG["http"].get("verify", True), CONFIG.get("cache", {}).get("size")
        CONFIG["http"].get("timeout", 10)  # expect: unknown-config-key
        CONFIG.get("http", {}).get("max_retries")  # expect: unknown-config-key
        CONFIG.get("retries", 1)  # expect: unknown-config-key
        CONFIG.get("database_host")  # expect: unknown-config-key
        CONFIG["http"].get("timeout") or CONFIG["http"]["timeout_seconds"]
        CONFIG["http"]["proxy"]
        if "cache" in CONFIG:
            CONFIG["cache"]
        if CONFIG["backend"] == "s3":
            CONFIG["s3"]["bucket"]
        try:
            CONFIG["region"]
        except KeyError:
            pass
    """
    project.edit({"app/main.py": code}, BASE, rules=RULES)


@pytest.mark.parametrize(
    "change",
    [
        'config["extra"] = 1',
        'config.setdefault("extra", 1)',
        "config.update(overrides)",
        "config |= overrides",
        "config = {**config, **overrides}",
        'config = {"extra": 1} | config',
        "config[overrides] = 1",
        "apply(config)",
        "alias = config; alias.update(overrides)",
    ],
)
def test_keys_that_the_program_adds_pass(project, change):
    code = f"""
        import json

        def apply(target):
            for name in dir():
                target[name] = 1

        def main(overrides):
            config = json.load(open("a.json"))
            {change}
            return config["extra"]

        def untouched():
            config = json.load(open("a.json"))
            return config["other"]  # expect: unknown-config-key
    """
    project.edit({"main.py": code}, {"a.json": '{"size": 1}'}, rules=RULES)


def test_ini_toml_and_attribute_access(project):
    files = {
        "a.ini": "[DEFAULT]\nlevel = 1\n[mail]\nSmtp_Host = x\nport = 25\n",
        "a.toml": "[train]\nlearning_rate = 0.1\n",
    }
    code = """
        import configparser
        import tomllib
        from types import SimpleNamespace

        parser = configparser.ConfigParser()
        parser.read("a.ini")
        parser["mail"]["smtp_host"], parser.getint("mail", "level"), parser["DEFAULT"]["level"]
        parser.get("mail", "sender", fallback=""), parser["mail"].get("sender")
        parser.get("mail", "sender")  # expect: unknown-config-key
        parser["email"]  # expect: unknown-config-key
        parser.getint("mail", "port", fallback=587)  # expect: guessed-config-value
        with open("a.toml", "rb") as stream:
            options = SimpleNamespace(**tomllib.load(stream)["train"])
        options.learning_rate
        options.lr  # expect: unknown-config-key
    """
    project.edit({"main.py": code}, files, rules=RULES)


def test_files_that_are_chosen_saved_or_ignored(project):
    files = {
        ".gitignore": "local.yaml\n",
        "local.example.yaml": "api_url: x\n",
        "conf/dev.yaml": "size: 1\n",
        "conf/prod.yaml": "size: 2\nreplicas: 2\n",
        "state.json": '{"runs": 0}',
    }
    code = """
        import argparse, json, os, yaml

        local = yaml.safe_load(open("local.yaml"))
        local["api_uri"]  # expect: unknown-config-key
        local["region"]  # warn: unknown-config-key
        stage = yaml.safe_load(open(f"conf/{os.environ['STAGE']}.yaml"))
        stage["replicas"], stage.get("size", 2)
        stage["shards"]  # expect: unknown-config-key
        parser = argparse.ArgumentParser()
        parser.add_argument("--config", default="conf/dev.yaml")
        chosen = yaml.safe_load(open(parser.parse_args().config))
        chosen["replicas"]
        chosen["shards"]  # expect: unknown-config-key
        chosen.get("size", 9)  # warn: guessed-config-value
        json.load(open("state.json"))["last"]
        json.dump({"last": 1}, open("state.json", "w"))
    """
    project.edit({"main.py": code}, files, rules=RULES)


def test_a_dotted_accessor_of_any_name_in_a_file_that_is_saved(project):
    loader = """
        from ruamel.yaml import YAML
        yaml = YAML()

        def fetch_key(key):
            with open("config.yaml") as file:
                value = yaml.load(file)
            for part in key.split("."):
                if part in value:
                    value = value[part]
                else:
                    raise KeyError(part)
            return value

        def save(data):
            with open("config.yaml", "w") as file:
                yaml.dump(data, file)
    """
    code = """
        from conf import fetch_key
        fetch_key("api.model"), fetch_key("api.seed")
        fetch_key("api.{}")  # expect: unknown-config-key
        fetch_key("api.base_uri")  # expect: unknown-config-key
    """
    before = {
        "config.yaml": "api:\n  model: a\n  base_url: b\n",
        "conf.py": loader,
        "main.py": code.format("model").replace("base_uri", "base_url"),
    }
    project.edit({"main.py": code.format("model_main")}, before, rules=RULES)


def test_a_key_renamed_on_one_side_of_a_loader_that_cannot_be_followed(project):
    loader = """
        import layers
        DEFAULTS = {"theme": "dark"}
        def get_settings():
            return layers.load("settings/app.toml", DEFAULTS, from_environment="_env")
    """
    code = """
        from conf import get_settings
        def run(config, reply):
            get_settings().review.model  # expect: unknown-config-key
            config.get("review.model")  # expect: unknown-config-key
            config["review"].get("{}", 1)  # expect: unknown-config-key
            config["theme"], config["review"]["unlisted"], config["chat"]["model"], config["token"]
            reply["review"]["model"], reply["{}"]
    """
    toml = 'theme{0} = 1\n[review]\nmodel{0} = "a"\ndepth = 2\n[chat]\nmodel = "b"\n'
    before = {
        "conf.py": loader,
        "main.py": code.format("depth", "theme"),
        "settings/app.toml": "token = 1\n" + toml.format(""),
    }
    after = {
        "main.py": code.format("depths", "themes"),
        "settings/app.toml": "token_env = 1\n" + toml.format("_name"),
    }
    report = project.edit(after, before, rules=RULES)

    assert [f.suggestions for f in report.findings] == [("model_name",)] * 2 + [("depth",)]


def test_a_number_does_not_contradict_a_label_of_the_same_name(project):
    code = """
        import json
        json.load(open("data/evals.json"))
        SCHEMA_VERSION = 1
    """
    files = {"data/evals.json": '{"schema_version": "evals.v1"}', "main.py": code}
    project.edit(files, rules=RULES)


def test_guessed_values_show_both_but_no_secret(project):
    code = """
        from app.conf import CONFIG, setting

        TIMEOUT_SECONDS = 10  # warn: guessed-config-value
        PAGE_SIZE = 10
        CONFIG["http"].get("retries", 3)  # expect: guessed-config-value
        CONFIG["http"].get("retries", 5), CONFIG["http"].get("retries", 0)
        setting("backend", "s3")  # expect: guessed-config-value
        setting("backend", "unknown")
        CONFIG["database"].get("password", "letmein")  # expect: guessed-config-value
    """
    report = project.edit({"app/main.py": code}, BASE, rules=RULES)

    assert report.findings[1].message == "the fallback for http.retries is 3, but app.yaml says 5"
    assert "hunter2" not in repr(report) and "letmein" not in repr(report)


def test_an_edit_to_the_file_strands_its_readers(project):
    code = """
        from app.conf import CONFIG

        CONFIG["database"]["host"]  # expect: unknown-config-key
        CONFIG["http"].get("timeout_seconds")  # expect: unknown-config-key
        CONFIG["http"].get("retries", 5)  # expect: guessed-config-value
        CONFIG["was_never_there"]
    """
    edited = APP_YAML.replace("host: db", "server: db").replace("_seconds", "").replace("5", "6")
    project.edit({"app.yaml": edited}, {**BASE, "app/main.py": code}, rules=RULES)


def test_settings_tie_an_accessor_to_a_file(project):
    files = {
        "app.yaml": APP_YAML,
        "factlint.toml": '[config-files]\n"conf.value" = "app.yaml"\n"conf.DATA" = "app.yaml"\n',
        "conf.py": "DATA = eval(input())\ndef value(key, default=None): ...\n",
    }
    code = """
        from conf import DATA, value

        value("http.retries"), DATA["http"]["retries"], DATA.get("http.retries")
        value("http.verify")  # expect: unknown-config-key
        http = DATA["http"]
        http["verify"]  # expect: unknown-config-key
    """
    project.edit({"main.py": code}, files, rules=RULES)


def test_caches_singletons_dataclasses_and_resources(project):
    code = """
        import asyncio
        import pkgutil
        from dataclasses import dataclass

        import yaml

        _cache = None

        def cached():
            global _cache
            if _cache is None:
                _cache = yaml.safe_load(pkgutil.get_data("app", "app.yaml"))
            if not _cache:
                raise SystemExit
            _cache["cache"]  # expect: unknown-config-key
            return _cache

        class Single:
            data = None

            @classmethod
            def load(cls):
                cls.data = cached()

        @dataclass
        class Server:
            raw: dict

            @classmethod
            def make(cls):
                return cls(cached()["http"])

            def port(self):
                return self.raw["port"]  # expect: unknown-config-key

        async def threaded():
            (await asyncio.to_thread(cached))["cache"]  # expect: unknown-config-key

        def handle(single: Single):
            http, database = single.data["http"], single.data["database"]
            database.update({"port": 1})
            database["port"], Server.make().raw["retries"]
            database["user"]  # expect: unknown-config-key
            if single.data["on"]:
                http["verify"]  # expect: unknown-config-key
            else:
                http["verify"]
    """
    before = {"app/__init__.py": "", "app/app.yaml": APP_YAML + "    'on': true\n"}
    project.edit({"main.py": code}, before, rules=RULES)


def test_keys_are_followed_through_a_neighbour_that_expands_values(project):
    loader = """
        import yaml

        def expand(node):
            if isinstance(node, dict):
                return {key: expand(value) for key, value in node.items()}
            return node

        def lower(node):
            return {key.lower(): lower(value) for key, value in node.items()}

        data = expand(yaml.safe_load(open("config/app.yaml")))
        lowered = lower(yaml.safe_load(open("config/app.yaml")))
    """
    code = """
        import config
        config.data["smtp"], config.lowered["name"]
        config.data["name"]  # expect: unknown-config-key
        config.data.get("smpt", {})  # expect: unknown-config-key
    """
    before = {
        "bot/__init__.py": "",
        "bot/config.py": loader,
        "config/app.yaml": "smtp: {}\nNAME: a\n",
    }
    project.edit({"bot/main.py": code}, before, rules=RULES)
