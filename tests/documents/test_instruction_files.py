"""Which instruction files apply to a path, and what is read from them."""

from factlint.api import File
from factlint.api.instructions import markdown
from factlint.engine.workspace import Workspace
from factlint.truth.instructions import instructions_for


def test_files_apply_by_folder_and_by_glob(project):
    project.write(
        {
            "AGENTS.md": "All\n",
            "api/AGENTS.md": "API\n",
            "apiary/GEMINI.md": "Bees\n",
            ".github/copilot-instructions.md": "All\n",
            ".github/instructions/py.instructions.md": '---\napplyTo: "**/*.{py,pyi}"\n---\n',
            ".cursor/rules/web.mdc": "---\nglobs: *.ts,web/**\nalwaysApply: false\n---\n",
            ".claude/rules/api.md": '---\npaths:\n  - "api/**"\n---\n',
        }
    )
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    with Workspace(project.root) as workspace:
        tree = workspace.tree(workspace.working_tree())
        python = [entry.file.path for entry in instructions_for(tree, "api/a.py")]
        web = [entry.file.path for entry in instructions_for(tree, "web/a.css")]

    assert python == [
        ".claude/rules/api.md",
        ".github/copilot-instructions.md",
        ".github/instructions/py.instructions.md",
        "AGENTS.md",
        "api/AGENTS.md",
    ]
    assert web == [".cursor/rules/web.mdc", ".github/copilot-instructions.md", "AGENTS.md"]


def test_pieces_have_their_own_places():
    text = (
        "\ufeff---\r\nname: `no`\r\n---\r\n"
        "> a and `a`, then `two\r\n> lines` [b.md](b.md) [c][]\r\n\r\n"
        "| x | y |\r\n|---|---|\r\n| `é` | `p\\|q` |\r\n\r\n"
        "[c]: c.md\r\n\r\n- item\r\n  ```sh\r\n  make\r\n  ```\r\n"
    )
    document = markdown(File("AGENTS.md", text.encode))

    pieces = [*(code for passage in document.passages for code in passage.code), *document.links]
    assert [(piece.text, piece.span.line, piece.span.column) for piece in pieces] == [
        ("a", 4, 10),
        ("two lines", 4, 20),
        ("é", 9, 4),
        ("p|q", 9, 10),
        ("b.md", 5, 17),
        ("c.md", 11, 6),
    ]
    assert [(f.language, f.text, f.line) for f in document.fences] == [("sh", "make\n", 15)]
