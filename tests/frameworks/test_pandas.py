"""pandas: columns, accessors, groups and windows, which analysers lose track of."""

import subprocess

REAL_MEMBERS = """
import pandas as pd

frame = pd.DataFrame({"a": ["x"], "t": pd.to_datetime(["2020-01-01"])})
values = {
    "['a']": frame.a,
    "['a'].str": frame.a.str,
    "['t'].dt": frame.t.dt,
    "['span'].dt": (frame.t - frame.t).dt,
    "['day'].dt": frame.t.dt.to_period("D").dt,
    "['a'].cat": frame.a.astype("category").cat,
    ".groupby('a')['t']": frame.groupby("a")["t"],
    ".rolling(2)": frame.rolling(2),
}
print("import pandas as pd; frame = pd.read_csv(input())")
for written, value in values.items():
    for name in (name for name in dir(value) if name[0] != "_"):
        print(f"frame{written}.{name}", "(*[])" * callable(getattr(type(value), name, None)))
"""


def test_members_and_keywords_along_a_chain(project):
    report = project.edit(
        {
            "report.py": """
        import pandas as pd

        def summarise(path, given: pd.DataFrame):
            df = pd.read_csv(path, sep=",")
            pd.read_csv(path, seperator=",")  # expect: unknown-keyword
            df["a"].str.strip().str.lower(), df["a"].str.contains("x", case=False)
            df["a"].str.strip().str.to_lower()  # expect: unknown-attribute
            df["a"].str.length  # expect: unknown-attribute
            df["a"].str.contains("x", ignore_case=True)  # expect: unknown-keyword
            df["a"].value_count()  # expect: unknown-attribute
            df["a"].value_counts(percent=True)  # expect: unknown-keyword
            df["a"].dt.weekday_name  # expect: unknown-attribute
            df.groupby("a")["b"].mean().reset_index(name="c").sort_values("c")
            df.groupby("a")["b"].average()  # expect: unknown-attribute
            df.loc[df.a > 1].sort("a")  # expect: unknown-attribute
            given[(df.a > 1) & (df.b < 2)].drop_nulls()  # expect: unknown-attribute
            df.rolling(3).a.mean()
            df.rolling(3).average()  # expect: unknown-attribute
        """
        }
    )

    first = {finding.claim: finding.suggestions[0] for finding in report.findings[:2]}
    assert first == {"seperator": "sep", "to_lower": "lower"}


def test_what_may_be_a_single_value_or_another_class(project):
    project.edit(
        {
            "report.py": """
        import pandas as pd

        def summarise(path):
            df = pd.read_csv(path)
            df["a"]["b"].upper(), df.loc["a"].upper(), df.loc[0, "a"].upper()
            df.iloc[0]["a"].upper(), df.xs("a")["b"].upper(), pd.Series([1])["a"].upper()
            df["a"].iterrows(), df["a"].str.cat().upper(), df.sum(axis=None).is_integer()
            pd.read_csv(path, chunksize=2).get_chunk(), pd.read_excel(path, None).popitem()
            df.plot(kind="bar", zorder=2), df.assign(b=1).b
        """
        }
    )


def test_every_member_that_pandas_has_at_run_time_passes(project):
    python = project.python / "bin/python"
    uses = subprocess.run([python, "-c", REAL_MEMBERS], capture_output=True, check=True).stdout
    assert uses.count(b"\n") > 400
    project.edit({"uses.py": uses}, rules=["unknown-attribute"])
