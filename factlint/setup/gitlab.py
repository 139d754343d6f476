"""factlint's job in .gitlab-ci.yml."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from factlint.installation import Source
from factlint.setup.documents import Document, load, template
from factlint.setup.pipelines import advice, job_values, shared

_FILE = ".gitlab-ci.yml"
_JOB = "factlint"


def install(root: Path, source: Source | None) -> Iterator[str]:
    document = Document(root, _FILE)
    if _JOB in document.data:
        yield f"{_FILE} already has the job {_JOB}, and was left as it is."
        return
    stages = document.data.get("stages") or ["test"]
    url = shared(source)
    block = template(
        "gitlab.yml",
        stage=json.dumps("test" if "test" in stages else stages[0]),
        source=json.dumps(url.requirement if url else ""),
        **job_values(root, indent=6),
    )
    expected = {**document.data, **load(block)}
    document.save(document.with_block(block), expected, f"add this job:\n{block}")
    yield f"Added the job {_JOB} to {_FILE}."
    yield from advice(source, "the project's CI/CD variables")


def remove(root: Path) -> Iterator[str]:
    document = Document(root, _FILE)
    if _JOB not in document.data:
        yield f"{_FILE} has no job {_JOB}."
        return
    expected = {key: value for key, value in document.data.items() if key != _JOB}
    document.save(document.without(*document.entry(_JOB)), expected, "remove the job by hand")
    yield f"Removed the job {_JOB} from {_FILE}."
