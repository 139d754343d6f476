import pytest

from factlint.truth.secrets import masked


@pytest.mark.parametrize(
    ("path", "line"),
    [
        (".env-example", "COLOUR=hunter2"),
        ("deploy/prod.env.sample", "# COLOUR='hunter2'"),
        ("a.py", 'os.getenv("DB_PASS", "hunter2")'),
        ("a.py", 'get("https://example.com/?page=1&access_token=hunter2")'),
        ("a.py", 'get(url, auth=("ann", "hunter2"))'),
        ("a.py", "HTTPBasicAuth(user, 'hunter2')"),
        ("a.py", 'password: str | None = "hunter2"'),
        ("a.py", 'api_key: str = Field(default="hunter2")'),
        ("a.py", 'x = SecretStr("hunter2")'),
        ("a.py", 'password = """hunter2'),
        ("a.py", r'password = "a\"hunter2"'),
        ("a.yaml", "hunter2" * 10),
        ("a.yaml", "  key: hunter2"),
        ("a.yaml", "url: postgres://app:hunter2@db/app"),
        ("a.json", '{"size": 1, "Authorization": "hunter2"}'),
        ("Dockerfile", "ENV API_TOKEN hunter2"),
        ("Makefile", "\tlogin --password hunter2 scripts/a.py"),
    ],
)
def test_a_secret_is_masked_in_place(path, line):
    shown = masked(line, path)

    assert "hunter2" not in shown
    assert len(shown) == len(line)


@pytest.mark.parametrize(
    "line", ["max_tokens: 100", "token_ttl: 60", 'authors = ["A"]', "tokenizer: gpt2"]
)
def test_other_values_are_shown(line):
    assert masked(line, "a.yaml") == line


def test_a_suggestion_holds_no_secret(project):
    code = """
        import json
        config = json.load(open("a.json"))
        config.get("url", "sqlite://")  # expect: guessed-config-value
        config.get("pin", 1111)  # expect: guessed-config-value
    """
    before = {"a.json": '{"url": "postgres://app:hunter2@db/app", "pin": 4321}'}
    report = project.edit({"a.py": code}, before)

    assert "hunter2" not in repr(report) and "4321" not in repr(report)
