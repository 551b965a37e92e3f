import pytest

from privcore import Refused, Workspace
from privcore.workspace.gate import Caller
from privcore.workspace.operations import Operations
from tests.ui.dashboard import go, labelled, said, start

PASSWORD = "a long password"


def signed_in(name):
    for role in ("steward", "analyst", "auditor"):
        Operations().oversight.add_account(role, role, PASSWORD)
    app = start()
    labelled(app.text_input, "Name").set_value(name)
    labelled(app.text_input, "Password").set_value(PASSWORD)
    return labelled(app.button, "Sign in").click().run()


def submit(app, view, button, *typed):
    """The page's own form comes after that for one's own password."""
    app.session_state["log view"] = view
    for box, text in zip(app.run().text_input[-len(typed) :], typed, strict=True):
        box.set_value(text)
    next(own for own in app.button if own.label == button).click()
    app.session_state["log view"] = view
    return said(app.run())


def test_a_filter_stays_when_a_new_name_enters_the_log():
    app = go(signed_in("steward"), "log")
    labelled(app.multiselect, "Who").select("steward").run()
    Operations(caller=Caller("page")).gate.sign_in("analyst", PASSWORD)
    assert labelled(app.run().multiselect, "Who").value == ["steward"]


def test_an_auditor_starts_at_the_log_and_sees_that_a_count_was_filtered():
    Workspace().query("service-sample", "count", epsilon=0.1, where="sex=F")
    app = signed_in("auditor")
    assert app.title[0].value == "Who did what, and when"
    app.session_state["log view"] = "Ledgers"
    assert app.run().dataframe[1].value["Question"].tolist() == [
        "count of rows where sex = (hidden)"
    ]


def test_an_analyst_starts_at_the_questions():
    assert "No dataset is open to you yet" in said(signed_in("analyst"))


def test_a_password_is_typed_twice_and_a_removal_is_confirmed():
    app = go(signed_in("steward"), "log")
    assert "passwords differ" in submit(
        app, "Accounts", "Change", "analyst", "one password", "another"
    )
    assert "tick the box" in submit(app, "Accounts", "Remove", "analyst", "", "")
    assert Operations(caller=Caller("page")).gate.sign_in("analyst", PASSWORD).role == "analyst"


def test_anyone_can_change_their_own_password():
    app = signed_in("auditor")
    for current, answer in (("a wrong one", "password is wrong"), (PASSWORD, "was changed")):
        for box, text in zip(
            app.text_input, (current, "a new password", "a new password"), strict=False
        ):
            box.set_value(text)
        assert answer in said(labelled(app.button, "Change it").click().run())
    assert app.run().title[0].value == "Who did what, and when"
    with pytest.raises(Refused):
        Operations(caller=Caller("page")).gate.sign_in("auditor", PASSWORD)
