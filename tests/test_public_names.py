import copy
import inspect
import pickle
from pathlib import Path

import pandas as pd
import pytest

import privcore
from privcore.api import types
from privcore.resources import APP_FOLDER, SAMPLES
from tests.tables_for_tests import SERVICE_RECORDS

CLASH = "我们不会收集您的通讯录。我们会收集您的通讯录。"


@pytest.mark.parametrize("name", privcore.__all__)
def test_every_public_name_is_documented(name):
    public = getattr(privcore, name)
    members = {
        own: member
        for own, member in vars(public).items()
        if own[0] != "_" and (inspect.isfunction(member) or isinstance(member, property))
    }
    assert [own for own, member in members.items() if not member.__doc__] == []
    assert not public.__doc__.startswith(f"{name}(")  # What a dataclass makes up.
    assert f"`{name}" in (APP_FOLDER / "docs" / "python.md").read_text(encoding="utf-8")


def test_front_ends_get_no_engine_function_as_a_type():
    assert [name for name, own in vars(types).items() if inspect.isroutine(own)] == []


def test_an_audit_can_be_copied_and_pickled():
    found = privcore.audit(SERVICE_RECORDS)
    for twin in (copy.deepcopy(found), pickle.loads(pickle.dumps(found))):
        assert (twin, twin.verdict.tone, str(twin)) == (found, "risk", str(found))


def test_a_policy_is_a_path_or_bytes_or_text(tmp_path):
    path = tmp_path / "no extension"
    path.write_text(CLASH, encoding="utf-8")
    for source in (path, str(path), CLASH.encode(), CLASH):
        assert [f.rule for f in privcore.analyze_policy(source).findings] == ["C1"]


@pytest.mark.parametrize("source", ["my policy.PDF", "隐私政策.docx", Path("policy")])
def test_a_missing_file_is_not_taken_for_text(source):
    with pytest.raises(privcore.BadInput, match="Cannot read"):
        privcore.analyze_policy(source)


def test_a_guessed_encoding_is_named_and_can_be_overruled(run, tmp_path):
    path = tmp_path / "policy.txt"
    path.write_text((SAMPLES / "policy_chinese.md").read_text("utf-8"), encoding="gb18030")
    (note,) = privcore.analyze_policy(path).notes
    assert ("GB18030" in note, "--encoding" in note, note in run("policy", path)[2]) == (True,) * 3
    assert privcore.analyze_policy(path, encoding="GB18030").notes == ()
    assert run("policy", path, "--encoding", "UTF-8")[0] == 2
    check = ("check", SERVICE_RECORDS, "--policy", path, "--recipient", "public")
    assert "--policy-encoding" in run(*check)[2]
    assert run(*check, "--policy-encoding", "GB18030", "--rules-only")[2] == ""


def test_a_workspace_takes_numbers_as_python_writes_them(tmp_path):
    workspace = privcore.Workspace(tmp_path / "own")
    frame = pd.DataFrame({"age": range(100), "grade": [1, 2] * 50})
    workspace.add_dataset(
        "pupils",
        frame,
        budget=10**6,
        bounds={"age": (0, 100)},
        bins={"age": [0, 20, 100]},
        categories={"grade": range(1, 3)},
    )
    counts = workspace.query("pupils", "histogram", "age", epsilon=999.0, where="grade=2").answer
    assert list(counts.values()) == [10, 40]
    assert workspace.query("pupils", "count", epsilon=0.1 + 0.2).spent == 999.3
    assert workspace.query("pupils", "count", epsilon=1, where="grade=3").warnings
    assert workspace.history("pupils")["Total ε"].iloc[-1] == "1000.3"
    assert [dataset.name for dataset in privcore.Workspace().datasets()] == ["service-sample"]
    workspace.delete_dataset("pupils")
    assert (workspace.datasets()[0].deleted, workspace.datasets()[0].spent) == (True, 1000.3)
