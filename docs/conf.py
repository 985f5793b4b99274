"""Configures the site. The pages are plain Markdown, and this file adds what only a site needs.

It makes the menu from the links in index.md, the gallery from examples/, and the reference from the
docstrings and from ``--help``.
"""

import ast
import re
import subprocess
import sys
from pathlib import Path

import cutwater

EXAMPLES = Path(__file__).parents[1] / "examples"
PUBLIC = set(cutwater.__all__) - {"__version__"}

project, release = "cutwater", cutwater.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme, html_title = "furo", f"cutwater {release}"
html_show_copyright = html_copy_source = False
myst_heading_anchors = 4
autodoc_typehints, autodoc_member_order = "none", "bysource"
toc_object_entries_show_parents = "hide"


def with_menu(index):
    """Each section becomes a heading of the menu, over the pages that it is the first to link."""
    seen = set()
    for section in index.split("\n## ")[1:]:
        pages = dict.fromkeys(re.findall(r"\]\(([\w-]+)\.md\)", section))
        entries = "\n".join(page for page in pages if page not in seen)
        index += (
            f"\n```{{toctree}}\n:hidden:\n:caption: {section.splitlines()[0]}\n\n{entries}\n```\n"
        )
        seen.update(pages)
    return index


def with_examples(gallery):
    """A link to an example that stands alone on its line becomes its docstring and its code."""
    for path in sorted(EXAMPLES.glob("*.py")):
        link, source = f"[examples/{path.name}](../examples/{path.name})\n", path.read_text("utf-8")
        if link not in gallery:
            raise ValueError(f"gallery.md has no section for examples/{path.name}")
        module = ast.parse(source)
        code = "\n".join(source.splitlines()[module.body[0].end_lineno :]).strip()
        shown = f"{ast.get_docstring(module)}\n\n{link}\n```python\n{code}\n```\n"
        gallery = gallery.replace(link, shown)
    return gallery


def with_docstrings(reference):
    """Each public name becomes a link to its docstring. They follow in the order of the page."""
    names = [name for name in dict.fromkeys(re.findall(r"`(\w+)`", reference)) if name in PUBLIC]
    if missing := PUBLIC - set(names):
        raise ValueError(f"reference.md does not list {', '.join(sorted(missing))}")
    reference = re.sub(rf"`({'|'.join(names)})`", r"{py:obj}`~cutwater.\1`", reference)
    entries = [".. currentmodule:: cutwater"]
    for name in names:
        thing = getattr(cutwater, name)
        if not isinstance(thing, type):
            entries.append(f".. autofunction:: {name}")
        elif issubclass(thing, Exception):
            entries.append(f".. autoexception:: {name}\n   :members:")
        else:
            entries.append(f".. autoclass:: {name}\n   :members:\n   :inherited-members: tuple")
    return reference + "\n## Docstrings\n\n```{eval-rst}\n" + "\n\n".join(entries) + "\n```\n"


def with_help(page):
    """Adds what ``--help`` prints for each subcommand."""

    def printed(*words):
        command = [sys.executable, "-m", "cutwater", *words, "--help"]
        return subprocess.check_output(command, text=True)

    page += "\n## Every option\n"
    for name in re.findall(r"(?m)^    (\w+)  ", printed()):
        page += f"\n### cutwater {name} --help\n\n```text\n{printed(name)}```\n"
    return page


ADDITIONS = {
    "index": with_menu,
    "gallery": with_examples,
    "reference": with_docstrings,
    "command": with_help,
}


def add_to_page(_, name, source):
    if name in ADDITIONS:
        source[0] = ADDITIONS[name](source[0])


def setup(app):
    app.connect("source-read", add_to_page)
