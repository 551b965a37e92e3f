import pytest
from hypothesis import HealthCheck, settings
from streamlit import config

from privcore.cli import main

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=120,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def workspace_folder(tmp_path, monkeypatch):
    """No test may touch the real workspace."""
    monkeypatch.setenv("PRIVCORE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def rules_alone(request, tmp_path, monkeypatch):
    """Only tests marked `judge` see its models, so the others run alike on every machine."""
    if not request.node.get_closest_marker("judge"):
        monkeypatch.setenv("PRIVCORE_JUDGE", str(tmp_path / "judge"))


@pytest.fixture
def run(capsys):
    """Run the command line; gives its status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(autouse=True)
def served_on_loopback():
    """As .streamlit/config.toml says, wherever pytest was started."""
    config.set_option("server.address", "127.0.0.1")
