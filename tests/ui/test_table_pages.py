import pytest

from privcore import audit
from privcore.present.text import markdown, plotly
from tests.tables_for_tests import SERVICE_RECORDS
from tests.ui.dashboard import figures, go, labelled, said, start, upload


def test_the_picker_updates_after_and_survives_a_page_switch():
    app = go(start(), "anonymity")
    labelled(app.selectbox, "age").select_index(3).run()
    labelled(app.selectbox, "postcode").select_index(4).run()
    go(go(app, "overview"), "anonymity")
    assert [m.value for m in app.metric if m.label != "Information lost"] == [
        "178",
        "159",
        "1",
        "18",
        "0",
        "4",
    ]
    assert "This download misses the target of k = 5 in 4 rows" in said(app)
    app.toggle[0].set_value(True).run()
    assert "misses" not in said(app)


def test_the_search_sets_the_picker():
    app = go(start(), "anonymity")
    labelled(app.button, "Find the best").click().run()
    assert "Proven best" in said(app)
    assert int(figures(app)["k"]) >= 5
    labelled(app.selectbox, "age").select_index(0).run()
    assert "Proven best" not in said(app)


def test_a_broken_upload_shows_no_verdict_and_loses_nothing():
    app = upload(start(), "bad.csv", b"a,b;c\n1,2;3\n")
    assert "Choose the separator" in said(app)
    assert "picked out" not in said(app)
    assert "This page is about service_records.csv" in said(go(app, "anonymity"))
    labelled(go(app, "overview").selectbox, "Separator").select(";").run()
    assert figures(app)["Rows"] == "1"


def test_sizing_by_person_is_offered():
    app = upload(start(), "visits.csv", b"patient id,sex\n" + b"p1,F\np2,F\n" * 3)
    assert (figures(app)["k"], "Rows are not people" in said(app)) == ("6", True)
    labelled(app.selectbox, "Size classes by person").select("patient id").run()
    assert figures(go(app, "anonymity"))["k"] == "2"


def closer(app, tab):
    app.session_state["closer"] = tab
    return app.run()


def test_a_new_hierarchy_is_used_at_once_and_a_faulty_one_changes_nothing():
    app = go(
        upload(start(), "jobs.csv", b"job,income\nvet,1\nnurse,2\nclerk,3\nclerk,4\n"), "anonymity"
    )
    for data in (b"vet;care;*\nnurse;care;*\nclerk;desk;*\n", b"vet;animals;*\n"):
        closer(app, "Your own groups").file_uploader[0].set_value(("job.csv", data, "text/csv"))
        labelled(closer(app, "Your own groups").button, "Use this file").click()
        closer(app, "Your own groups")
        assert figures(app)["k"] == "2"
        assert set(app.dataframe[1].value["job"]) == {"care", "desk"}
    assert 'lacks "nurse" and "clerk"' in said(app)


@pytest.mark.parametrize(
    ("tab", "text"),
    [
        ("Riskiest rows", "smallest classes"),
        ("Shared secrets", "everyone with a known value"),
        ("What a neighbour knows", "The only service among them is housing fund"),
        ("What readers lose", "left out most"),
        ("Population risk", "random sample"),
    ],
)
def test_each_closer_look_opens(tab, text):
    assert text in said(closer(go(start(), "anonymity"), tab))


def test_users_text_is_escaped():
    assert markdown("**a** [b](c)") == r"\*\*a\*\* \[b\]\(c\)"
    assert markdown("see `www.example.org") == "see `` `www.example.org ``"
    assert plotly("<a href='x'>&") == "&lt;a href='x'&gt;&amp;"


def test_a_single_user_opens_a_file_by_path_and_writes_its_release(tmp_path):
    (tmp_path / "big.csv").write_bytes(SERVICE_RECORDS.read_bytes())
    app = start()
    app.text_input(key="path").set_value(str(tmp_path / "big.csv")).run()
    assert (figures(app)["Classes"], app.session_state["desk"].streamed) == ("178", True)
    labelled(go(app, "anonymity").button, "Find the best").click().run()
    labelled(app.button, "Write the release").click().run()
    assert "Written, and audited again" in said(app)
    assert audit(tmp_path / "big-release.csv").k >= 5


def test_a_demo_visitor_cannot_name_a_path(monkeypatch):
    monkeypatch.setenv("PRIVCORE_MODE", "demo")
    assert [box.key for box in start().text_input] == []
