"""Subclasses that lack an abstract method, beside those that are meant to."""

BASE = """
from abc import ABC, abstractmethod

class Store(ABC):
    @abstractmethod
    def {}(self): ...
"""


def test_only_a_class_that_is_meant_for_use_must_be_complete(project):
    report = project.edit(
        before={"base.py": BASE.format("fetch")},
        after={
            "stores.py": """
            import pytest

            from base import Store

            class Misnamed(Store):
                def fetch_all(self): ...  # expect: unimplemented-method

            class Called(Store): ...  # expect: unimplemented-method

            class Cached(Store):
                def fetch_all(self): ...

            class Whole(Cached):
                def fetch(self): ...

            class Reads:
                def fetch(self): ...

            class Mixed(Reads, Store): ...

            class ForOthers(Store):
                def close(self): ...

            class Broken(Store): ...

            Called(), Whole(), Mixed()
            with pytest.raises(TypeError):
                Broken()
            """
        },
    )
    assert report.findings[0].suggestions == ("fetch",)


def test_a_renamed_abstract_method_strands_its_implementations(project):
    project.edit(
        before={
            "base.py": BASE.format("load"),
            "disk.py": """
            from base import Store

            class Disk(Store):  # expect: unimplemented-method
                def load(self): ...
            """,
            "middle.py": "from base import Store\nclass Middle(Store): ...\n",
            "remote.py": """
            from middle import Middle

            class Remote(Middle):  # expect: unimplemented-method
                def load(self): ...

            class Ready(Middle):
                def load(self): ...
                def fetch(self): ...
            """,
        },
        after={"base.py": BASE.format("fetch")},
    )
