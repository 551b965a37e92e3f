import re

import pytest

from privcore import anonymize, audit
from privcore.present.markup import size_bar
from privcore.present.text import markdown, plotly
from privcore.tables.words.lexicon import Role
from tests.anonymity.test_addresses import COUNTIES, register
from tests.anonymity.test_prediction import people
from tests.tables_for_tests import FAULTS, SCHOOL_REGISTER, SERVICE_RECORDS
from tests.ui.dashboard import figures, go, labelled, plain_tables, said, start, upload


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


def test_classes_are_sized_by_person_unless_that_is_turned_off():
    app = upload(start(), "visits.csv", b"patient id,sex\n" + b"p1,F\np2,F\n" * 3)
    assert (figures(app)["k"], "Rows are not people" in said(app)) == ("2", True)
    labelled(app.selectbox, "Size classes by person").select("None: each row is a person").run()
    assert figures(go(app, "anonymity"))["k"] == "6"


def closer(app, tab):
    app.session_state["look"], app.session_state["closer"] = True, tab
    return app.run()


def test_a_new_hierarchy_is_used_at_once_and_a_faulty_one_changes_nothing():
    app = go(
        upload(start(), "jobs.csv", b"job,income\nvet,1\nnurse,2\nclerk,3\nclerk,4\n"), "anonymity"
    )
    for data in (b"vet;care;*\nnurse;care;*\nclerk;desk;*\n", b"vet;animals;*\n"):
        closer(app, "Edit the groups").file_uploader[0].set_value(("job.csv", data, "text/csv"))
        labelled(closer(app, "Edit the groups").button, "Use this file").click()
        closer(app, "Edit the groups")
        assert figures(app)["k"] == "2"
        assert set(plain_tables(app)[1]["job"]) == {"care", "desk"}
    assert 'lacks "nurse" and "clerk"' in said(app)


@pytest.mark.parametrize(
    ("tab", "text"),
    [
        ("Riskiest rows", "smallest classes"),
        ("Shared secrets", "everyone with a known value"),
        ("What a neighbour knows", "The only service among them is housing fund"),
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
    assert (figures(app)["Classes"], app.session_state["table"].streamed) == ("178", True)
    labelled(go(app, "anonymity").button, "Find the best").click().run()
    labelled(app.button, "Write the release").click().run()
    assert "Written, and audited again" in said(app)
    assert audit(tmp_path / "big-release.csv").k >= 5


def test_a_demo_visitor_cannot_name_a_path(monkeypatch):
    monkeypatch.setenv("PRIVCORE_MODE", "demo")
    assert [box.key for box in start().text_input] == []


def test_a_verdict_is_conditional_until_the_roles_are_confirmed():
    app = go(start(), "anonymity")
    labelled(app.button, "Find the best").click().run()
    assert "meets the target of k = 5 if the suggested roles are right" in said(app)
    assert "Unique on all released columns: " in said(app)
    labelled(go(app, "overview").button, "Confirm these roles").click().run()
    assert "You have confirmed these roles" in said(app)
    assert "This meets the target of k = 5" in said(go(app, "anonymity"))
    assert ("suggested roles" in said(app), "Proven best" in said(app)) == (False, True)


def test_doubtful_columns_come_first_and_one_click_brings_one_back():
    app = upload(start(), "hidden.xlsx", (FAULTS / "hidden.xlsx").read_bytes())
    assert app.dataframe[-1].value["Column"].tolist() == ["q9", "age", "sex", "ward"]
    assert "10 hidden or filtered-out rows" in said(app)
    labelled(app.pills, "**Withheld").select("q9").run()
    assert list(plain_tables(go(app, "anonymity"))[1]) == ["age", "sex", "ward", "q9"]


def test_finer_levels_that_leave_out_too_many_rows_get_a_red_verdict():
    app = go(start(), "anonymity")
    labelled(app.button, "Find the best").click().run()
    labelled(app.selectbox, "age").select_index(1).run()
    assert "would be left out, over the limit of 5%" in app.error[0].value.replace("\\", "")
    assert app.download_button(key="recipe").disabled
    assert app.download_button(key="release").label == "Download anyway"


def test_choices_survive_another_date_order():
    rows = "".join(f"0{1 + n % 2}/03/1990,{'FM'[n % 2]},{n % 3}\n" for n in range(12))
    app = upload(start(), "t.csv", f"born,sex,x\n{rows}".encode())
    session = app.session_state["table"]
    session.choose_roles({"x": Role.SENSITIVE})
    session.protect(k=3, l=2)
    session.pick({"sex": 1})
    labelled(app.run().button, "Confirm these roles").click().run()
    labelled(app.selectbox, "Date order").select("day-first").run()
    session = app.session_state["table"]
    assert session.prepared.table["born"].values == ("1990-03-01", "1990-03-02")
    assert (session.prepared.roles.sensitive, session.prepared.roles.confirmed) == (("x",), True)
    assert (str(session.protection), session.levels) == ("k = 3 and l = 2", {"born": 0, "sex": 1})


def test_a_recipe_is_said_to_be_applied(tmp_path):
    anonymize(SERVICE_RECORDS, k=5, suppress=0.05).save_recipe(tmp_path / "r.json")
    app = go(start(), "anonymity")
    app.session_state["table"].follow((tmp_path / "r.json").read_bytes())
    assert ("The recipe was applied" in said(app.run()), "Best found" in said(app)) == (True, False)


def test_codes_keep_the_release_that_was_found_for_a_prediction():
    table = people(600).rename(columns={"tag": "staff id"})
    app = go(upload(start(), "staff.csv", table.to_csv(index=False).encode()), "anonymity")
    labelled(app.selectbox, "What must it still predict?").select("hired").run()
    labelled(app.button, "Find the best release").click().run()
    found = figures(app)
    assert "a model of hired scores" in said(app)
    labelled(app.multiselect, "Replace by codes").select("staff id").run()
    assert figures(app) == found
    assert "A new key was made" in said(app)
    for tab, text in [
        ("Links between columns", "two columns"),
        ("Who is left out", "least reliable"),
    ]:
        app.session_state["evidence"] = tab
        assert text in said(app.run())
    labelled(app.selectbox, "What must it still predict?").select(None).run()
    assert "a model of" not in said(app)


@pytest.mark.parametrize(
    ("tab", "charts"),
    [
        ("All columns", 0),
        ("The trade-off", 1),
        ("One column, before and after", 2),
        ("Links between columns", 0),
        ("Who is left out", 0),
    ],
)
def test_only_the_open_tab_is_drawn(tab, charts):
    app = go(start(), "anonymity")
    app.session_state["evidence"] = tab
    assert not app.run().exception
    assert len(app.get("plotly_chart")) == charts
    assert app.session_state["table"].knows_frontier == (tab == "The trade-off")


def test_the_preview_keeps_text_as_text_and_the_bar_counts_every_row():
    data = b"age,<i>unit</i>\n" + b"30,<b>R&D</b>\n" * 5 + b"41,a\n41,a\n52,a\n"
    app = upload(start(), "staff.csv", data)
    app.session_state["table"].choose_roles({"<i>unit</i>": Role.ORDINARY})
    assert set(plain_tables(go(app, "anonymity"))[1]["<i>unit</i>"]) == {"<b>R&D</b>"}
    bar = size_bar(app.session_state["table"].generalized)
    assert re.findall(r"</span> (.+?) <b>(\d+)", bar) == [
        ("Unique", "1"),
        ("Others under k = 5", "2"),
        ("Large enough", "5"),
    ]


def test_a_kept_address_is_coarsened():
    app = upload(start(), "登记.csv", register().to_csv(index=False).encode())
    labelled(app.pills, "**Withheld").select("家庭住址").run()
    after = plain_tables(go(app, "anonymity"))[1]
    assert set(after["家庭住址"]) <= set(COUNTIES.values())


def test_a_way_of_sharing_sets_k_and_gives_a_grade():
    app = go(start(), "anonymity")
    labelled(app.segmented_control, "How will it be shared?").set_value("controlled").run()
    assert "The target is k = 13, with at most 5% of rows left out." in said(app)
    assert "level 2 of 4" in said(app)
    labelled(app.selectbox, "The recipient's controls").select("strong").run()
    assert "The target is k = 12" in said(app)
    assert "level 3 of 4" in said(labelled(app.button, "Find the best release").click().run())


def test_a_k_too_low_for_the_way_of_sharing_is_no_pass():
    app = go(start(), "anonymity")
    labelled(app.segmented_control, "How will it be shared?").set_value("public").run()
    session = app.session_state["table"]
    session.confirm_roles()
    session.protect(k=10)
    labelled(app.button, "Find the best release").click().run()
    assert "only level 2 of 4" in session.release_verdict
    assert session.release_verdict.tone == "caution"
    assert "Take care" in session.files.report("a.csv", "csv", None, session.filing)
    labelled(app.button, "Go back to k = 21").click().run()
    assert (session.protection.k, session.is_safe) == (21, False)


def test_a_kept_identifier_and_a_hidden_column_are_told():
    app = upload(start(), SCHOOL_REGISTER.name, SCHOOL_REGISTER.read_bytes())
    session = app.session_state["table"]
    assert "KEPT" not in session.log_detail("a.csv")
    session.choose_roles({"姓名": Role.ORDINARY})
    session.pick({"性别": session.prepared.hierarchy("性别").top})
    assert session.log_detail("a.csv").endswith(", identifiers KEPT")
    assert "Hidden whole, so of no use to readers: 性别." in said(go(app, "anonymity"))


def test_a_sensitive_column_that_makes_rows_unique_is_named():
    rows = "".join(f"{30 + n % 2},{1000 + 37 * n}\n" for n in range(20))
    app = go(upload(start(), "pay.csv", f"age,salary\n{rows}".encode()), "anonymity")
    assert "who also knows the other columns, such as salary" in said(app)
