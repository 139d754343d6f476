"""The rule for a path that is not there, which Python, commands and build files all share."""

from factlint.model import Rule

MISSING_PATH = Rule(
    "missing-path",
    "Code, a command or a build file needs a file or folder that is not in the repository",
    """\
Checks the paths that Python reads, and those in shell commands, Dockerfiles, compose files, CI
workflows, Makefiles, justfiles, `package.json`, `pyproject.toml`, requirements files and pre-commit
hooks, against the repository. Letter case counts.

```python
RATES = Path(__file__).parent / "rates.csv"  # the file is data/rates.csv
rates = RATES.read_text()
```

```yaml
- run: python scripts/refresh.py    # the file is tools/refresh.py
```

Correct the path, or add the file. Paths that git ignores, and those with a part that is known only
at run time, pass.

In Python, it checks the paths given to `open`, pathlib, package resources and common readers such
as `read_csv` and `load_dotenv`. A path is followed through constants, `__file__`, `os.path`,
f-strings, other modules and the project's own loader functions. A string that named one of the
repository's files before the change is checked too, whatever reads it, if the change moves that
file or puts another name in the string's place. Files that the project writes or has an example
of pass, as do reads behind an existence test or a `FileNotFoundError` handler.

Python's relative paths are looked for from the root and from each folder above the file. In tests,
examples and distributed packages the working directory may be anyone's, so there it is an error
only if its folder is in the repository, a similar file is, or history shows that it once was. A
default, and a reader that passes over a missing file, need one of the last two.

In commands and build files, each path is read from the folder that its tool would use. Outputs,
globs, placeholders, paths that are tested for, and files that an earlier command may have made
pass.
""",
)
