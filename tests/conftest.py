import os
import shutil
import tempfile
from pathlib import Path

import pytest
from bunrui.flows.cli import main
from bunrui.tasks.keywords.analyser import Analyser
from bunrui.tasks.keywords.configuration import Configuration
from bunrui.tasks.lake.run import open_run
from bunrui.tasks.lake.staging import frame
from hypothesis import settings
from samples import INVENTED, INVENTED_MANUAL, TRAINING, Outcome, write_table

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# The tests must not reach a Prefect server, a cluster or a lake that this machine is set up for.
for name in [name for name in os.environ if name.startswith("PREFECT_") or name in ("BUNRUI_LAKE", "BUNRUI_DASK")]:
    del os.environ[name]
_prefect_home = tempfile.TemporaryDirectory()
os.environ["PREFECT_HOME"] = os.environ["XDG_STATE_HOME"] = _prefect_home.name

_REAL_DATA = Path(os.environ["BUNRUI_REAL_DATA"]).resolve() if os.getenv("BUNRUI_REAL_DATA") else None


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def lake(tmp_path):
    """The default lake of the test's folder."""
    return tmp_path / "data_lake"


@pytest.fixture
def stored(lake):
    """Answers a query on a lake that has the given rows in its stored tables."""

    def ask(sql, **tables):
        with open_run(lake, "test", create=True) as run:
            for table, rows in tables.items():
                run.write(table, frame(table, rows))
            with run.connect() as db:
                return sorted(db.execute(sql).fetchall(), key=str)

    return ask


@pytest.fixture
def bunrui(capsys):
    """Runs a command, and expects it to succeed unless given another status."""

    def run(*arguments, status=0):
        returned = main([str(argument) for argument in arguments])
        outcome = Outcome(*capsys.readouterr())
        assert returned == status, outcome.err
        return outcome

    return run


@pytest.fixture(scope="session")
def _trained_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    lake = str(folder / "lake")
    assert main(["ingest", str(write_table(folder / "training.csv", TRAINING)), "--lake", lake]) == 0
    assert main(["rebuild", "--lake", lake]) == 0
    return lake


@pytest.fixture
def trained(_trained_once, lake, capsys):
    """A lake that has learned fi-subgroup from TRAINING. It is a copy, so every use also shows that lakes can move."""
    capsys.readouterr()
    return Path(shutil.copytree(_trained_once, lake))


@pytest.fixture
def trained_by_paper(trained, bunrui):
    bunrui("rebuild", "--method", "paper")
    return trained


@pytest.fixture(scope="session")
def _invented_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invented")
    lake = ["--lake", str(folder / "lake")]
    assert main(["manual", "theme", str(write_table(folder / "manual.csv", INVENTED_MANUAL)), *lake]) == 0
    assert main(["ingest", str(write_table(folder / "training.csv", INVENTED[:400])), *lake]) == 0
    assert main(["rebuild", *lake]) == 0
    return lake[1]


@pytest.fixture
def invented(_invented_once, lake, capsys):
    """A lake that has learned themes from the first 400 of INVENTED, and from their manual."""
    capsys.readouterr()
    return Path(shutil.copytree(_invented_once, lake))


@pytest.fixture(scope="session")
def real_data():
    return _REAL_DATA or pytest.skip("BUNRUI_REAL_DATA is not set")


@pytest.fixture(scope="session")
def analyser(tmp_path_factory):
    return Analyser(Configuration.of(tmp_path_factory.mktemp("no-own-words")))
