"""What every page shares: it is one file, and its policy lets it run its own scripts and request nothing."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..report.language import Language

FOLDER = Path(__file__).parent


def render_page(
    template: Path, language: Language, styles: Sequence[Path] = (), scripts: Sequence[str] = (), **context: object
) -> str:
    """`template` extends shell.html, and fills its blocks `title` and `body`. Each of `scripts` is a module's code."""
    pages = Environment(
        loader=FileSystemLoader([template.parent, FOLDER / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = "\n".join(path.read_text("utf-8") for path in (FOLDER / "styles" / "base.css", *styles))
    shell = {"language": language, "policy": _policy(scripts), "style": style, "scripts": scripts}
    return pages.get_template(template.name).render(shell | context)


def _policy(scripts: Sequence[str]) -> str:
    digests = " ".join(f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts)
    allowed = {"script-src": digests, "style-src": "'unsafe-inline'", "img-src": "data:"}
    sources = dict.fromkeys(["default-src", "base-uri", "form-action"], "'none'") | allowed
    return "; ".join(f"{directive} {source}" for directive, source in sources.items() if source)
