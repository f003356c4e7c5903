"""Sets up .venv with the tested versions of everything, then runs a command in it.

python bootstrap.py bunrui demo
python bootstrap.py pytest
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install() -> None:
    """Does nothing if the same requirements were installed before, in the same place."""
    requirements = bytes(ROOT) + b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_bytes() == requirements:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [SCRIPTS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip.append("--no-compile")  # most modules are never imported, and Python compiles the others when they are
    subprocess.run([*pip, "--constraint", "constraints.txt", "--editable", ".[test]"], cwd=ROOT, check=True)
    stamp.write_bytes(requirements)


def main(command: list[str]) -> "int | str":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what tells an older Python so
        return "bunrui needs Python 3.11 or later."
    try:
        install()
    except subprocess.CalledProcessError:
        return "The installation failed, for the reason above."
    if not command:
        return 0
    if not (program := shutil.which(command[0], path=SCRIPTS)):
        return f"There is no {command[0]} in {SCRIPTS}."
    return subprocess.run([program, *command[1:]], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
