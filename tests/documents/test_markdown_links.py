"""Markdown links to files and headings."""

RULES = ("broken-link",)
GUIDE = """
    # Set-up & `use`
    ## What's new?
    ## Notes
    ## Notes
    ## Überblick
    <a name="by-hand"></a>
    """


def test_links_and_anchors(project):
    readme = """
        # Title
        [a](docs/guide.md) [b](docs/) [c](/docs/guide.md) [d](#title) [e](../../issues)
        [a](docs/guide.md#set-up--use) [b](docs/guide.md#whats-new) [c](docs/guide.md#notes-1)
        [a](docs/guide.md#%C3%BCberblick) [b](docs/guide.md#by-hand) [c](app.py#L3)
        [a](https://example.com/a.md) [b](url) [c](build/report.html) `[d](no.md)`
        [a](docs/setup.md) expect: broken-link
        [a](docs/Guide.md) expect: broken-link
        [a](docs/guide.md#notes-2) expect: broken-link
        [a](#usage) expect: broken-link
        <img src="docs/logo.png"> expect: broken-link

        [by reference][old], with a note[^1]

        [old]: docs/old.md "expect: broken-link"
        [^1]: a.b

        ```
        [a](no.md)
        ```
        <!-- [a](no.md) -->
        """
    after = {"README.md": readme, "CHANGELOG.md": "[a](docs/old.md)\n"}
    before = {"docs/guide.md": GUIDE, "app.py": "", ".gitignore": "build/\n"}

    report = project.edit(after, before, rules=RULES)

    assert report.findings[1].suggestions[0] == "docs/guide.md"


def test_a_sites_links_may_be_addresses(project):
    page = """
        [a](../guide/) [b](guide.html) [c](/assets/a.png) [d](api.md#shop.Store) ![e](logo.png)
        [a](guide.md#set-up-use)
        [a](setup.md) expect: broken-link
        [a](guide.md#install) expect: broken-link
        """
    before = {
        "mkdocs.yml": "site_name: a\n",
        "docs/guide.md": GUIDE,
        "docs/api.md": "::: shop\n",
        "static/logo.png": b"\0",
    }
    project.edit({"docs/index.md": page}, before, rules=RULES)


def test_removals_strand_untouched_pages(project):
    readme = """
        [a](docs/guide.md#whats-new) expect: broken-link
        [a](docs/guide.md#%C3%BCberblick) expect: broken-link
        [a](docs/guide.md#notes)
        [a](docs/field%20notes.md) expect: broken-link
        [a](examples) expect: broken-link
        [a](docs/never.md)
        """
    before = {
        "README.md": readme,
        "CLAUDE.md": "@docs/guide.md and @examples/a.md expect: broken-link\n",
        "docs/guide.md": GUIDE,
        "docs/field notes.md": "",
        "examples/a.md": "",
    }
    after = {"docs/guide.md": "# Notes\n", "docs/field notes.md": None, "examples/a.md": None}
    project.edit(after, before, rules=RULES)


def test_a_name_too_long_for_the_disk_is_only_missing(project):
    project.edit({"README.md": f"[a]({'x' * 400}.md) expect: broken-link\n"}, rules=RULES)


def test_a_tooltip_is_no_link(project):
    page = """
        <a href="#ideas-ann" title="Ideas">A</a>

        <a href="#ideas-bob">B</a> <!-- expect: broken-link -->
    """
    project.edit({"README.md": page})


def test_the_pages_in_a_mkdocs_nav(project):
    before = {
        "mkdocs.yml": """
            docs_dir: manual
            nav:
              - index.md
              - Old: old.md  # expect: broken-link
        """,
        "manual/index.md": "",
        "manual/old.md": "Old\n",
        "manual/guide/install.md": "",
        "ci.yml": "run: cp CHANGES.md manual/changes.md\n",
        "SECURITY.md": "",
        "site.sh": 'for page in *.md; do cp "$page" manual; done\n',
        "api/docs/usage.md": "",
    }
    nav = """
              - Guide:
                  - guide/install.md#pip
                  - Setup: guide/setup.md  # expect: broken-link
                  - changes.md
                  - SECURITY.md
                  - Source: https://example.com/a.md
                  - Reference: reference/
    """
    after = {
        "mkdocs.yml": before["mkdocs.yml"] + nav,
        "web/node_modules/a/mkdocs.yml": "nav: [gone.md]\n",
        "web/node_modules/a/docs/index.md": "",
        "manual/old.md": None,
        "manual/new.md": "Old\n",
        "api/mkdocs.yml": """
            plugins: [search, {gen-files: {scripts: [gen.py]}}]
            nav:
              - reference/shop.md
              - usages.md  # expect: broken-link
        """,
    }
    report = project.edit(after, before, rules=("broken-link",))

    assert {f.claim: f.suggestions[:1] for f in report.findings}["old.md"] == ("new.md",)


def test_a_served_page_links_from_its_own_address(project):
    page = """
        ---
        title: Contributing
        ---
        [a](./style/), [b](../bot.md)
        [c](../bots.md) expect: broken-link
        """
    project.edit({"site/content/contributing.md": page, "site/content/bot.md": "# Bot\n"})
