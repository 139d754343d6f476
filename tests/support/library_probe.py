"""Run by a library's own interpreter: tries code, names and keywords, and says how each fared.

Reads a JSON request on stdin. It has to work on every Python that the packs speak of.
"""

import importlib
import inspect
import json
import multiprocessing
import sys
import warnings


def outcome(code):
    prelude, example = code
    space = {"__name__": "example"}
    sys.modules["example"] = type(sys)("example")
    exec(prelude, space)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            exec(example, space)
        except Exception as error:
            return f"fails: {error!r}"
    return f"warns: {caught[0].message}" if caught else "works"


def find(dotted):
    """The object, and False if there is none."""
    first, *parts = dotted.split(".")
    try:
        found = importlib.import_module(first)
        for index, part in enumerate(parts):
            if inspect.ismodule(found) and not hasattr(found, part):
                found = importlib.import_module(".".join([first, *parts[: index + 1]]))
            elif part in getattr(found, "__annotations__", ()) and not hasattr(found, part):
                found = None
            else:
                found = getattr(found, part)
    except (ImportError, AttributeError):
        return False
    return found


def parameters(dotted):
    found = find(dotted)
    try:
        return list(inspect.signature(found).parameters)
    except (TypeError, ValueError):
        return []


def main():
    request = json.load(sys.stdin)
    warnings.simplefilter("ignore")
    for module in request["preload"]:
        importlib.import_module(module)
    can_fork = "fork" in multiprocessing.get_all_start_methods()
    # Each example gets a process of its own, since many change their library's state.
    with multiprocessing.get_context("fork" if can_fork else None).Pool(
        1, maxtasksperchild=1
    ) as pool:
        outcomes = pool.map(outcome, request["examples"], chunksize=1)
    exec(request["setup"], {})
    names = [name for name in request["names"] if find(name) is not False]
    taken = {name: parameters(name) for name in request["callables"]}
    json.dump({"outcomes": outcomes, "names": names, "parameters": taken}, sys.stdout)


if __name__ == "__main__":
    main()
