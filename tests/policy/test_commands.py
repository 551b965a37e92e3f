import json

import pytest

from privcore.compliance import rulings as compliance
from privcore.policy.analysis import analyze
from privcore.policy.document.reading import read_document
from privcore.policy.extract.english import model, pipeline
from privcore.present.compliance_text import compliance_verdict, rulings_table
from privcore.present.promise_text import left_to_read
from privcore.resources import SAMPLES
from tests.policy.reading import reviewed, stated
from tests.tables_for_tests import SCHOOL_REGISTER


@pytest.mark.parametrize(
    ("sample", "contradicted"), [("contradictory", 3), ("subtle", 1), ("clean", 0), ("chinese", 2)]
)
def test_the_samples(sample, contradicted):
    analysis = analyze(read_document((SAMPLES / f"policy_{sample}.md").read_bytes()).text)
    assert not analysis.unread
    assert reviewed(analysis.text).result.counts["broken"] == contradicted


def test_the_command_goes_on_past_a_bad_file(run, tmp_path):
    (tmp_path / "menu.txt").write_text("The soup of the day is leek.")
    clash = SAMPLES / "policy_contradictory.md"
    status, out, _ = run("policy", "--json", tmp_path / "missing.txt", tmp_path / "menu.txt", clash)
    missing, menu, policy = map(json.loads, out.splitlines())
    assert (status, set(missing), "nothing was checked" in menu["warnings"][0]) == (
        2,
        {"source", "error"},
        True,
    )
    finding = policy["findings"][0]
    assert [
        policy["statements"][finding[side]]["negated"] for side in ("positive", "negative")
    ] == [False, True]
    assert [run("policy", *flags, clash)[0] for flags in ([], ["--strict"])] == [0, 1]
    assert "No contradiction" not in run("policy", tmp_path / "menu.txt")[1]


def test_without_the_model_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(pipeline, "find_model", lambda: None)
    monkeypatch.setattr(pipeline, "parser", pipeline.parser.__wrapped__)
    with pytest.raises(model.ModelMissing, match="privcore setup"):
        analyze("We collect your name.")
    assert stated("我们会收集您的姓名。") == {"collect name"}


POLICY = """We never share your location with advertisers. We do not share your phone number with
third parties without your consent. We share your age with advertisers.
We do not sell your gender."""


@pytest.mark.parametrize(
    ("recipient", "statuses"),
    [
        ("ad networks", ["denied", "conditional", "disclosed", "not mentioned"]),
        ("research partner", ["not mentioned", "conditional", "not mentioned", "not mentioned"]),
        ("the public", ["denied", "conditional", "not mentioned", "not mentioned"]),
    ],
)
def test_a_table_against_a_policy(run, tmp_path, recipient, statuses):
    (tmp_path / "policy.txt").write_text(POLICY)
    (tmp_path / "table.csv").write_text(
        "纬度,c2,Age,sex\n31.2304,14400012345,30,F\n39.9042,14400012346,40,M\n"
    )
    command = [
        "check",
        tmp_path / "table.csv",
        "--policy",
        tmp_path / "policy.txt",
        "--recipient",
        recipient,
        "--json",
    ]
    found = json.loads(run(*command)[1])
    assert [column["status"] for column in found["columns"]] == statuses
    paths = [conflict["path"] for conflict in found["conflicts"]]
    assert paths == [["latitude and longitude", "precise location", "geographic location"]] * (
        statuses[0] == "denied"
    )
    assert json.loads(run(*command, "--identifier", "纬度")[1])["conflicts"] == []


def test_the_chinese_samples_against_each_other(run):
    out = run(
        "check",
        SCHOOL_REGISTER,
        "--policy",
        SAMPLES / "policy_chinese.md",
        "--recipient",
        "广告商",
        "--json",
    )[1]
    assert [conflict["column"] for conflict in json.loads(out)["conflicts"]] == [
        "身份证号",
        "家长电话",
        "健康状况",
    ]


@pytest.mark.parametrize("unread", [[], ["We do not share, as a rule of the house, much at all."]])
def test_a_table_is_not_cleared_past_a_denial_that_could_not_be_read(unread):
    analysis = analyze(" ".join(["We share your age with advertisers.", *unread]))
    rulings = compliance.check({"Age": "age"}, analysis, "advertiser")
    assert compliance_verdict(rulings, "advertiser").tone == ("caution" if unread else "open")
    assert list(rulings_table(rulings)["Sentence"])[1:] == unread
    assert (
        left_to_read(reviewed(analysis.text).result)
        == "Read 1 denial yourself. " * len(unread) + "Rules alone."
    )


def test_every_denial_is_shown_and_no_policy_is_passed(run, tmp_path):
    (tmp_path / "policy.txt").write_text(
        "We collect your age. We do not sell your name. We do not sell your name."
    )
    out = run("policy", tmp_path / "policy.txt")[1]
    assert out.count("No clash found: We do not sell your name.") == 1
    report = reviewed((tmp_path / "policy.txt").read_text()).report()
    assert "Not a clearance. No contradiction was found." in report
