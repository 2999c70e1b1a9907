"""The manual's pages, and the code in them."""

import re
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]


def blocks(text, *languages):
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL)
    return [dedent(body) for language, body in found if language in languages]


def shell_lines(text):
    """Each command of the shell blocks, in order. Beside output, a command has a prompt."""
    lines = []
    for language, body in re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        command = r"^ *([^#\s].*)" if language == "sh" else r"^ *\$ (.+)"
        lines += re.findall(command, re.sub(r" *\\\n *", " ", body), re.MULTILINE)
    return [re.sub(r" +# .*", "", line).removeprefix(".venv/bin/") for line in lines]
