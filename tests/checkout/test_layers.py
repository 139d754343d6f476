"""The import contracts can fail: each sees a planted violation."""

import shutil
import subprocess
import sys
from pathlib import Path

from support.cli import CHECKOUT


def test_each_contract_sees_a_violation(tmp_path):
    for name in ("factlint", "validators"):
        shutil.copytree(CHECKOUT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(CHECKOUT / "pyproject.toml", tmp_path)
    (tmp_path / "factlint/truth/planted.py").write_text("import factlint.cli, validators.names\n")
    (tmp_path / "factlint/truth/python/syntax/planted.py").write_text(
        "from ..calls import keywords\n"
    )
    (tmp_path / "validators/planted.py").write_text(
        "from factlint.engine import check\nfrom . import names\nimport factlint.validators.names\n"
    )

    def output(tool, *arguments):
        command = [Path(sys.executable).with_name(tool), *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout

    assert "0 kept, 5 broken" in output("lint-imports")
    assert "TID251" in output("ruff", "check", "validators/planted.py")
