"""Receivers that the analyser loses, or knows too loosely to rule a name out."""


def test_a_submodule_that_the_file_does_not_import_itself(project):
    project.edit(
        {
            "app.py": """
            import requests

            requests.adapters.HTTPAdapter(retries=1)  # expect: unknown-keyword
            requests.adapters.HTTPAdapter(max_retries=1)
            requests.adapters.Session  # expect: unknown-attribute
            requests.adapters.BaseAdapter
            """
        }
    )


def test_a_value_that_a_class_of_the_standard_library_makes_is_no_subclass(project):
    project.edit(
        {
            "app.py": """
            from datetime import date

            def hours(given: date):
                date.today().hour  # expect: unknown-attribute
                date(2020, 1, 1).timestamp()  # expect: unknown-attribute
                date.today().year
                given.hour, given.today().hour, given.replace(day=1).hour
            """
        }
    )


def test_an_unannotated_parameter_under_isinstance(project):
    project.edit(
        before={
            "shop.py": """
            class Order:
                amount = 0

            class Refund(Order):
                reason = ""

            class Cart:
                total = 0
            """
        },
        after={
            "app.py": """
            from shop import Cart, Order

            def describe(item, other):
                if isinstance(item, Order):
                    item.total  # expect: unknown-attribute
                    item.amount, item.reason, other.total
                    if isinstance(item, Cart):
                        item.total
                else:
                    item.total
                return item.total

            def replaced(item, cart):
                if isinstance(item, Order):
                    item = cart
                    item.total
            """
        },
    )


def test_a_module_that_is_loaded_by_its_path(project):
    project.edit(
        {
            "app.py": """
            import importlib.util

            def load(path):
                spec = importlib.util.spec_from_file_location("tool", path)
                module = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(module)
                return module

            def run(path, other):
                load(path).count_violations()
                other.count_violations()  # expect: unknown-attribute
            """
        }
    )


def test_a_file_that_turns_keys_into_attributes(project):
    reads = "def ids(rows):\n    for row in rows:\n        row.supID{}\n        row.supIDs(){}\n"
    bag = "class Bag(dict):\n    def __getattr__(self, name):\n        return self[name]\n"
    mark = "  # expect: unknown-attribute"
    project.edit({"bags.py": bag + reads.format("", mark), "plain.py": reads.format(mark, mark)})
