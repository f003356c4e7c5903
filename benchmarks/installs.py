"""Installs the checkout's last commit elsewhere, from a wheel and from a git URL, and uses it as a new user would."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from itertools import product
from pathlib import Path

from exports import read_rows

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--quiet"]
SOURCES = ("wheel", "git")
AWKWARD = "特許 分類 (試し)"


def run(*command: object, folder: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "BUNRUI_"))}
    arguments = list(map(str, command))
    done = subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(arguments)} failed:\n{done.stderr[-2000:]}")
    return done.stdout.strip()


def requirement(source: str, work: Path) -> str:
    if source == "git":
        return f"git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD', folder=ROOT)}"
    run("git", "clone", ROOT, "clone", folder=work)
    run(*UV, "build", "--python", sys.executable, "--out-dir", work, "clone", folder=work)  # by way of an sdist
    return str(next(work.glob("*.whl")))


def try_out(python: str, source: str, corpus: Path, work: Path) -> list[object]:
    """The environment, the input, the lake and the results are all under the awkward name."""
    home = Path(shutil.copytree(corpus, work / AWKWARD))
    scripts = home / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(*UV, "venv", "--python", python, "venv", folder=home)
    run(*UV, "pip", "install", "--python", "venv", requirement(source, work), folder=home)

    started = time.perf_counter()
    run(scripts / "bunrui", "demo", folder=home)
    run(scripts / "bunrui", "ingest", "train.csv", folder=home)
    run(scripts / "bunrui", "rebuild", "--scheme", "fi-subgroup", folder=home)
    for suffix in ("xlsx", "html", "csv"):
        run(scripts / "bunrui", "classify", "batch.csv", "--out", home / f"分類 結果.{suffix}", folder=home)
    seconds = time.perf_counter() - started

    classified = {row["source_id"] for row in read_rows(home / "分類 結果.csv") if row["category"]}
    given = sum(1 for _ in read_rows(home / "batch.csv"))
    version = run(scripts / "python", "--version", folder=home)
    return [version, source, f"{len(classified):,} of {given:,}", f"{seconds:.0f} s"]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="a folder with train.csv and batch.csv")
    parser.add_argument("--python", nargs="+", default=["3.11", "3.13"], help="installed versions, or their programs")
    parser.add_argument("--source", nargs="+", choices=SOURCES, default=SOURCES)
    options = parser.parse_args()
    os.environ["UV_PYTHON_DOWNLOADS"] = "never"
    print("| Python | From | Classified | Demo, ingest, rebuild and classify |\n|---|---|---|---|")
    for python, source in product(options.python, options.source):
        with tempfile.TemporaryDirectory() as work:
            print("|", " | ".join(map(str, try_out(python, source, options.corpus, Path(work)))), "|", flush=True)


if __name__ == "__main__":
    main()
