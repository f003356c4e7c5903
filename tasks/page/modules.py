"""The page's scripts are ES modules. One file cannot import them, so they are joined, and share one scope."""

import re
from graphlib import TopologicalSorter

from .shell import FOLDER

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)


def joined_modules(main: str) -> str:
    """The code of `main`, after that of all that it imports."""
    sources: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    wanted = [main]
    while wanted:
        if (name := wanted.pop()) not in sources:
            sources[name] = (FOLDER / "scripts" / f"{name}.js").read_text("utf-8")
            imports[name] = _IMPORT.findall(sources[name])
            wanted += imports[name]
    return "\n".join(_IMPORT.sub("", sources[name]) for name in TopologicalSorter(imports).static_order())
