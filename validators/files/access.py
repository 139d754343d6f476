"""The calls that read a path, write it, or only ask about it."""

import ast
import functools
import re
from dataclasses import dataclass
from typing import Literal

from factlint.api.paths import RESOURCE_READERS
from factlint.api.python import PythonSource, argument, last_name, unpacks

# `seek` is a read that passes over a missing file in silence.
Way = Literal["read", "seek", "write", "probe"]

# These take the path and then a mode, as `open` does.
_OPENERS = re.compile(
    r"(builtins|io|codecs|gzip|bz2|lzma|tarfile|tokenize|wave|aiofiles|anyio|PIL\.Image)\.open\w*"
    r"|zipfile\.ZipFile|h5py\.File"
)
_READERS = re.compile(
    r"(pandas|polars|geopandas|dask\.dataframe|pyarrow\.\w+)\.(read|scan)_(?!sql|gbq|datab)\w+"
    r"|numpy\.(load|loadtxt|genfromtxt|fromfile)|(torch|joblib|toml|omegaconf\.OmegaConf)\.load"
    r"|(cv2|imageio(\.v\d)?|matplotlib\.\w+)\.imread|openpyxl\.load_workbook|pandas\.ExcelFile"
    r"|(xml\.etree\.ElementTree|xml\.dom\.minidom|lxml\.etree|defusedxml\.\w+)\.(iter)?parse"
    r"|logging\.config\.fileConfig|runpy\.run_path|os\.(listdir|scandir)|shutil\.copy(2|file|tree)?"
    r"|(fastapi|starlette)\.(responses\.FileResponse|staticfiles\.StaticFiles)|flask\.send_file"
)
_SEEKERS = re.compile(
    r"dotenv(\.main)?\.(load_dotenv|dotenv_values)|os\.walk|jinja2(\.loaders)?\.FileSystemLoader"
    r"|(fastapi|starlette)\.templating\.Jinja2Templates|alembic\.config\.Config"
)
_PROBES = {"exists", "lexists", "is_file", "isfile", "is_dir", "isdir", "access"}
_METHODS: dict[str, Way] = {
    **dict.fromkeys(("read_text", "read_bytes", "iterdir"), "read"),
    **dict.fromkeys(("glob", "rglob"), "seek"),
    **dict.fromkeys(("write_text", "write_bytes", "touch", "mkdir"), "write"),
    **dict.fromkeys(_PROBES, "probe"),
}
_WRITERS = re.compile(r"to_[a-z]+|save\w*|makedirs|mkdir")
_VERBS = re.compile(
    r"(?i)open|read|load|scan|file|parse|copy|dir|walk|save|^to_|resource|get_data|genfromtxt"
    r"|run_path|dotenv|templates|config|^(run|call|check_call|check_output)$"
)
_PATH_KEYWORDS = (
    *("file", "filename", "fname", "fp", "io", "name", "path", "source", "src"),
    *("directory", "dotenv_path", "filepath_or_buffer", "path_or_buf", "searchpath"),
)


@dataclass(frozen=True)
class Access:
    way: Way
    call: ast.Call
    path: ast.expr
    # The package that holds the path, for a resource.
    package: ast.expr | None = None


def access(source: PythonSource, call: ast.Call) -> Access | None:
    name = last_name(call.func)
    if not _may_access(name):
        return None
    dotted = source.imported_name(call.func) or ""
    first = argument(call, 0, *_PATH_KEYWORDS)
    if RESOURCE_READERS.fullmatch(dotted):
        resource = argument(call, 1, "resource") if len(call.args) < 3 else None
        return Access("read", call, resource, first) if resource and first else None
    if dotted.startswith("subprocess."):
        return Access("read", call, script) if (script := _script_run(source, call)) else None
    if first and _OPENERS.fullmatch(dotted):
        return Access(_way_of_opening(source, call, 1), call, first)
    if first and _READERS.fullmatch(dotted):
        checks = source.value(argument(call, None, "check_dir") or call) is call
        return Access("read", call, first) if checks else None
    if first and (_SEEKERS.fullmatch(dotted) or _is_config_parser_read(source, call)):
        return Access("seek", call, first)
    if first and (name in _PROBES or _WRITERS.fullmatch(name)) and call.args:
        return Access("probe" if name in _PROBES else "write", call, first)
    if isinstance(call.func, ast.Attribute):
        if name == "open":
            return Access(_way_of_opening(source, call, 0), call, call.func.value)
        if name in _METHODS:
            return Access(_METHODS[name], call, call.func.value)
    return None


@functools.lru_cache(maxsize=8192)
def _may_access(name: str) -> bool:
    """Most calls are ruled out by their last name, which is quicker than following imports."""
    return name in _METHODS or name in _PROBES or bool(_VERBS.search(name))


def _script_run(source: PythonSource, call: ast.Call) -> ast.expr | None:
    """The file that an interpreter is given, unless it starts in another folder."""
    match call.args:
        case [ast.List([program, script, *_])] if all(
            k.arg not in (None, "cwd") for k in call.keywords
        ):
            is_python = source.imported_name(program) == "sys.executable"
            if is_python or source.string(program) in ("python", "python3", "bash", "sh"):
                # A shell searches PATH for a bare name.
                return script if re.search(r"/.*\.sh\b|\.py\b", ast.unparse(script)) else None
    return None


def _way_of_opening(source: PythonSource, call: ast.Call, index: int) -> Way:
    """A mode that cannot be read may be one that writes."""
    mode = argument(call, index, "mode")
    if mode is None:
        return "write" if unpacks(call) else "read"
    return "read" if (source.string(mode) or "").startswith("r") else "write"


def _is_config_parser_read(source: PythonSource, call: ast.Call) -> bool:
    if not isinstance(call.func, ast.Attribute) or call.func.attr != "read":
        return False
    return last_name(source.value(call.func.value)).endswith("ConfigParser")
