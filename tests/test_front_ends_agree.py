"""A page, a command and a program get the same figures in the same words."""

import io
import json
import re

import pandas as pd
import pytest

import privcore
from privcore.present.privacy_text import as_csv
from privcore.resources import SAMPLES
from tests.tables_for_tests import SERVICE_RECORDS
from tests.ui.dashboard import figures, go, labelled, said, start, upload

POLICY = SAMPLES / "policy_contradictory.md"


def as_json(result, **more):
    return json.loads(json.dumps(result.to_dict() | more))


def printed_figures(text):
    return dict(re.findall(r"(?m)^  (\S.*?)  +([\d.,%]+)$", text))


def test_a_table(run, tmp_path):
    app = upload(start(), "records.csv", SERVICE_RECORDS.read_bytes())
    audit = privcore.audit(SERVICE_RECORDS)
    assert run("audit", SERVICE_RECORDS)[1] == f"{audit}\n"
    assert json.loads(run("audit", SERVICE_RECORDS, "--json")[1]) == as_json(audit, notes=[])
    assert f"{audit.verdict}\n\n{audit.verdict.detail}" in said(app)
    assert figures(app).items() <= printed_figures(str(audit)).items()
    assert figures(app)["Unique rows"] == str(audit.unique_rows) == "159"

    labelled(go(app, "anonymity").button, "Find the best").click().run()
    release = privcore.anonymize(SERVICE_RECORDS, k=5, suppress=0.05)
    command = ("anonymize", SERVICE_RECORDS, "--k", 5, "--suppress", 0.05, "--out")
    assert run(*command, tmp_path / "a.csv")[1] == f"{release}\n"
    assert json.loads(run(*command, tmp_path / "b.csv", "--json")[1]) == as_json(release, notes=[])
    assert f"{release.verdict}\n\n{release.verdict.detail}" in said(app)
    assert str(release).splitlines()[-1] in said(app)
    assert [figures(app)[name] for name in ("Classes", "k")] == [
        str(release.audit.classes),
        str(release.audit.k),
    ]


def policy_page():
    return upload(go(start(), "policy"), POLICY.name, POLICY.read_bytes())


def findings_on(app):
    """Open every promise, and give its title with each explanation under it."""
    review = app.session_state["policies"].current.review
    app.session_state[f"promises:{id(review)}:all"] = True
    for own in review.result.promises:
        key = f"promise:{id(review)}:{own.promise.sentence.start}"
        app.session_state[key] = app.session_state[f"{key}:all"] = True
    return [
        (box.label.split("**")[1].rstrip("."), why.value.replace("\\", ""))
        for box in app.run().expander
        for why in box.caption
        if "(rule " in why.value.replace("\\", "")
    ]


def test_a_policy(run):
    app, analysis = policy_page(), privcore.analyze_policy(POLICY)
    assert run("policy", POLICY)[1] == f"{analysis}\n\n"
    assert json.loads(run("policy", POLICY, "--json")[1]) == as_json(analysis)
    assert f"{analysis.verdict}\n\n{analysis.verdict.detail}" in said(app)

    review = app.session_state["policies"].current.review
    exported = pd.read_csv(io.BytesIO(as_csv(review.findings_table())), dtype=str, na_filter=False)
    assert exported.to_numpy().tolist() == analysis.to_frame().to_numpy().tolist()
    assert len(set(exported["Promise"])) == len(analysis.promises)
    by_rules = exported[exported["Rule"] != ""]
    assert findings_on(app) == list(zip(by_rules["Kind"], by_rules["Why"], strict=True))
    assert all(why in str(analysis) for why in by_rules["Why"])
    assert json.loads(review.to_json()) == as_json(analysis, source=POLICY.name)
    assert len(by_rules) == sum(f.shown for f in analysis.findings) < len(analysis.findings)


def test_a_table_against_a_policy(run):
    app = policy_page()
    app.session_state["policy view"] = "Check a table against it"
    check = privcore.check_table(SERVICE_RECORDS, POLICY, recipient="advertiser")
    command = ("check", SERVICE_RECORDS, "--policy", POLICY, "--recipient", "advertiser")
    assert run(*command)[1] == f"{check}\n"
    assert json.loads(run(*command, "--json")[1]) == as_json(check)
    assert check.verdict in said(app.run())
    assert app.dataframe[0].value.to_numpy().tolist() == check.to_frame().to_numpy().tolist()


def test_a_query(run):
    app = go(start(), "differential_privacy")
    app.session_state["view"] = "Ask real questions"
    next(button for button in app.run().button if button.label == "Ask").click()
    app.session_state["view"] = "Ask real questions"
    low, high = re.search(r"within \*\*(-?\d+) to (\d+)\*\*", said(app.run())).groups()
    command = json.loads(run("query", "service-sample", "count", "--epsilon", 0.1, "--json")[1])
    answer = privcore.Workspace().query("service-sample", "count", epsilon=0.1)

    intervals = ((int(low), int(high)), command["interval"], answer.interval)
    assert [high - low for low, high in intervals] == [60] * 3
    assert ("It cost ε = 0.1," in said(app), command["epsilon"], answer.epsilon) == (True, 0.1, 0.1)
    assert (command["spent"], answer.spent, set(command)) == (0.2, 0.3, set(answer.to_dict()))
    assert str(answer).startswith(f"{app.metric[0].label}:")
    log = privcore.Workspace().log()
    assert [entry.source for entry in log] == ["page", "command line", "Python"]
    assert {(entry.action, entry.detail) for entry in log} == {("query", "count of rows, ε = 0.1")}
    with pytest.raises(privcore.Refused, match=r"only 0\.7 of"):
        privcore.Workspace().query("service-sample", "count", epsilon=0.8)
