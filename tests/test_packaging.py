"""What an installation outside the checkout gets."""

import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).parents[1]
PACKAGES = ("flows", "tasks", "sql")


def test_the_wheel_has_every_file_even_of_a_new_kind_in_a_new_folder(tmp_path):
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    for package in PACKAGES:
        shutil.copytree(ROOT / package, package, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    Path("tasks/later/assets").mkdir(parents=True)
    Path("tasks/later/assets/font.woff2").touch()
    files = {f"bunrui/{path.as_posix()}" for name in PACKAGES for path in Path(name).rglob("*") if path.is_file()}
    Path("tasks/__pycache__").mkdir()
    Path("tasks/__pycache__/compiled.nbi").touch()

    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], check=True, capture_output=True)

    [wheel] = Path("dist").iterdir()
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files
