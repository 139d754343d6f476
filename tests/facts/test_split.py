"""`factlint split`."""

import itertools
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from factlint.facts.partition import partition
from support.cli import refusal

FILES = {
    "app/a_bill.py": "def charge(cents: int): ...\ndef refund(): ...\n",
    "app/b_mail.py": "def send(to): ...\ndef bounce(): ...\n",
    "app/c_pay.py": "from app.a_bill import charge, refund\nfrom common import log\n",
    "app/d_news.py": "from app.b_mail import bounce, send\nfrom common import log\n",
    "app/e_renew.py": "from app.a_bill import charge, refund\nfrom app.b_mail import send\n",
    "app/f_digest.py": "from app.b_mail import bounce\n",
    "common.py": "def log(text): ...\n",
}


def test_coupled_files_stay_together_and_the_rest_is_handed_across(project):
    project.commit(FILES)

    found = json.loads(project.run("split", "app", "--into", "2", "--format", "json").stdout)
    page = project.run("split", "app", "--into", "2").stdout

    assert found["groups"] == [
        ["app/a_bill.py", "app/c_pay.py", "app/e_renew.py"],
        ["app/b_mail.py", "app/d_news.py", "app/f_digest.py"],
    ]
    crossing = [(each["name"], each["from"], each["to"]) for each in found["handovers"]]
    assert crossing == [("app.b_mail.send", 2, [1]), ("common.log", None, [1, 2])]
    assert "## From group 2 to group 1\n- app/b_mail.py:1: `send(to)`\n" in page
    assert "from 1 to 6" in refusal(project, "split", "app", "--into", "7")


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(1, 12), st.data())
def test_each_file_is_in_one_group_and_no_group_is_empty(size, data):
    ties = {str(number): {} for number in range(size)}
    for one, other in itertools.combinations(ties, 2):
        if strength := data.draw(st.sampled_from([0, 0, 0.1, 1, 5])):
            ties[one][other] = ties[other][one] = strength
    count = data.draw(st.integers(1, size))

    groups = partition(ties, count)

    assert len(groups) == count
    assert all(groups)
    assert sorted(itertools.chain(*groups)) == sorted(ties)
