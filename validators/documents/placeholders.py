"""Whether a missing name stands for the reader's own, or is a slip of a real one."""

from factlint.api import name_of, name_parts, similarity

# A name that has one of these, or is made only of the general words, stands for the reader's own.
_MADE_UP = {"foo", "bar", "baz", "my", "your", "some", "something", "specific", "xxx", "xyz"}
_GENERAL = {
    *("x", "y", "a", "b", "n", "name", "file", "filename", "module", "script", "example"),
    *("class", "method", "function", "func", "case", "target", "command", "task", "path", "dir"),
    *("package", "feature", "new", "other", "thing", "one", "single", "particular"),
    *("to", "of", "the"),
}
_ALIKE = 0.6


def is_placeholder(name: str, is_path: bool) -> bool:
    last = name_of(name.rstrip("/"))
    stem = last.partition(".")[0] if is_path else last.rpartition(".")[2]
    # `mytool` is the reader's, and `mysql` is not.
    if stem.startswith("my") and stem[2:] in (*_GENERAL, "app", "tool", "plugin", "project"):
        return True
    words = set(name_parts(stem)) - {"test"}
    is_general = bool(words) and words <= _GENERAL
    is_shouted = stem.isupper() and stem == last
    return is_general or is_shouted or bool(_MADE_UP & set(name_parts(name)))


def is_lookalike(name: str, real: str) -> bool:
    ours, theirs = (name_of(path.rstrip("/")) for path in (name, real))
    return similarity(ours, theirs) >= _ALIKE
