import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factlint.api import File, Unreadable
from factlint.api.data import Malformed, document, documents

SAMPLES = {
    "a.yaml": "# é😀\nbase: &b {naïve: 1}\nserver:\n <<: *b\n run: >- # x.sh\n  é\n\n  ./x.sh\n",
    "b.yaml": 'server:\n  naïve: 1\n  run: "é\\n\\"\\u00e9\\\n    ./x.sh"\n',
    "c.yaml": "server:\n  naïve: 1\n  run: &x 'it''s\n    ./x.sh'\n",
    "a.toml": '# é😀\n[server]\n"naïve" = 1\nrun = """\né\\t\\\n  ./x.sh"""\n',
    "b.toml": "server = {\n  'naïve' = 1,\n  run = 'é ./x.sh',\n}\n",
    "a.json": '// é😀\n{"server": {"naïve": 1, /* c */ "run": "\\ud83d\\ude00 // ./x.sh",},}',
    "a.ini": "; é😀\n[server]\nnaïve: 1\nrun =\n  é\n  # x.sh\n  ./x.sh\n",
}


def file_of(name, text):
    return File(name, lambda: text.encode())


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_keys_and_parts_of_values_are_placed(name, mark, newline):
    file = file_of(name, mark + SAMPLES[name].replace("\n", newline))
    server = document(file).get("server")

    assert file.text_of(server.key("naïve").span_of()) == "naïve"
    assert server.text_at("naïve") == "1"
    run = server.get("run")
    start = file.text.rindex("./x.sh")
    assert run.span_of(run.text.index("./x.sh")) == file.span(start, start + 6)


def test_yaml_documents_tags_and_types():
    text = (
        "on: [no, 3.10, '1', ~]\nx: !reference [a, b]\n---\na: &a {k: 1, j: 1}\nb: {k: 2, <<: *a}"
    )
    first, second = documents(file_of("a.yml", text))

    assert first.get("on").plain() == ["no", 3.1, "1", None]
    assert [node.text for node in first.strings("*")] == ["no", "3.10", "1"]
    assert first.get("x").tag == "!reference"
    assert second.get("b").plain() == {"k": 2, "j": 1}


def test_toml_arrays_of_tables_are_placed():
    root = document(file_of("a.toml", "[[a]]\nx = 1\n[[a]]\nx = 2\n[[a.b]]\ny.z = [\n3,\n4]\n"))

    assert [node.line for node in root.select("a", "*", "x")] == [2, 4]
    assert root.get("a", 1, "b", 0, "y", "z", 1).line == 8


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yml", "a: 1\nb: c: d\n", r"not valid YAML: mapping values .*line 2, column 5"),
        ("a.yml", "a: 1\nb: *c\n", r"no anchor .*line 2"),
        ("a.yml", "é: 1\nb: \x01\n", r"not valid YAML: .*line 2, column 4"),
        ("a.toml", "a = 1\na = 2\n", r"not valid TOML: Cannot overwrite .*line 2"),
        ("a.json", '{"a": 1\n "b": 2}', r"not valid JSON: Expecting ',' .*line 2, column 2"),
        ("a.ini", "[a]\nb\n", r"not valid INI: .*line 2"),
    ],
)
def test_malformed_file_gives_position_and_cause(name, text, cause):
    with pytest.raises(Malformed, match=cause):
        document(file_of(name, text))


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("bomb.yml", BOMB, "aliases that expand"),
        ("chain.yml", CHAIN, "nested more than"),
        ("loop.yml", "a: &a [*a]", "holds itself"),
        ("deep.yml", "[" * 50_000 + "]" * 50_000, "nested more than"),
        ("deep.json", "[" * 50_000 + "]" * 50_000, "nested more than"),
        ("deep.toml", "a = " + "[" * 50_000 + "]" * 50_000, "nested more than"),
    ],
    ids=lambda value: value[:10],
)
def test_input_past_a_limit_is_refused(name, text, cause):
    with pytest.raises(Unreadable, match=cause):
        document(file_of(name, text))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(VALUES)
def test_values_survive_a_round_trip(value):
    assert document(file_of("a.json", json.dumps(value))).plain() == value
