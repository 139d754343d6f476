"""jedi in a process of its own, set up so that it can import nothing of the project's.

It reads one JSON question a line, and writes one JSON list of `[path, line]` a line.
"""

import importlib.machinery
import json
import sys
import sysconfig
from typing import Any


def main() -> None:
    import jedi
    from jedi.api.environment import InterpreterEnvironment

    library = sysconfig.get_path("stdlib")

    class OnlyTheStandardLibrary(InterpreterEnvironment):  # type: ignore[misc]
        """jedi imports the compiled modules that it finds on this path."""

        def get_sys_path(self) -> list[str]:
            return [library, f"{library}/lib-dynload"]

    environment = OnlyTheStandardLibrary()
    # The newest grammar reads all the older ones.
    environment.version_info = type(environment.version_info)(3, 14, 0)
    jedi.settings.auto_import_modules = []
    jedi.settings.cache_directory = sys.argv[1]
    jedi.settings.dynamic_params = False
    # Another finder, such as setuptools', would run code when it is asked for a module.
    machinery = importlib.machinery
    finders: list[Any] = [machinery.BuiltinImporter, machinery.FrozenImporter, machinery.PathFinder]
    sys.meta_path[:] = finders

    for line in sys.stdin:
        question = json.loads(line)
        search = [*question["search"], *environment.get_sys_path()]
        project = jedi.Project(question["root"], sys_path=search, smart_sys_path=False)
        try:
            script = jedi.Script(path=question["path"], project=project, environment=environment)
            names = script.goto(question["line"], question["column"], follow_imports=True)
            places = [[str(name.module_path or ""), name.line or 0] for name in names]
        except Exception:  # jedi fails on odd code in many ways, and then has no opinion.
            places = []
        print(json.dumps(places), flush=True)


if __name__ == "__main__":
    main()
