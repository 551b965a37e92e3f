import pytest

from privcore.api.policy_batch import SAMPLE_POLICIES, PolicyBatch
from privcore.present.promise_text import RULES_ALONE
from tests.ui.dashboard import go, labelled, said, start, upload

DENIES = b"We never share your age with advertisers. We share your age with ad networks."
ALLOWS = b"We share your age with researchers."


def policy_page():
    return go(start(), "policy")


def decide(app, mark):
    labelled(app.segmented_control, "Your decision").set_value(mark).run()
    return said(app)


@pytest.mark.parametrize("title", SAMPLE_POLICIES)
def test_the_samples_open_judged_without_the_models(title):
    batch = PolicyBatch()
    batch.open_sample(title)
    batch.current.read()
    assert (batch.has_judge, batch.current.review.result.judged) == (False, True)


def test_an_upload_without_the_models_says_so_and_offers_them(monkeypatch):
    app = policy_page()
    assert RULES_ALONE not in said(app)
    assert RULES_ALONE in said(upload(app, "a.txt", DENIES))
    assert labelled(app.button, "Get the judge")
    monkeypatch.setenv("PRIVCORE_MODE", "demo")
    assert "A steward can add it" in said(app.run())


def test_marking_every_promise_fine_leaves_a_trace_and_can_be_undone():
    app = upload(policy_page(), "a.txt", DENIES)
    assert "has been marked fine by the reviewer" in decide(app, "fine")
    assert any(box.label.startswith("**Marked fine.**") for box in (*app.status, *app.expander))
    assert "This policy contradicts 1" in decide(app, None)


def test_marks_and_files_outlast_another_upload_and_a_page_switch():
    app = upload(policy_page(), "a.txt", DENIES)
    decide(app, "fine")
    upload(go(go(app, "log"), "policy"), "b.txt", ALLOWS)
    assert app.dataframe[0].value["File"].tolist() == ["a.txt", "b.txt"]
    assert "marked fine by the reviewer" in said(labelled(app.selectbox, "Open").select(0).run())
    labelled(app.button, "Close this policy").click().run()
    assert [file.name for file in app.session_state["policies"].files] == ["b.txt"]


def test_the_release_is_filed_with_the_chosen_recipient_and_the_current_text():
    def checking(app):
        app.session_state["policy view"] = "Check a table against it"
        return app.run()

    app = checking(upload(policy_page(), "a.txt", ALLOWS))
    assert not labelled(app.toggle, "Add to the release report").value
    labelled(app.selectbox, "Who would get it").select("research partner")
    assert "No denial of giving these columns to “research partner”" in said(checking(app))
    app.session_state["policies"].paste("We never share your age with third parties.")
    app.session_state["policy view"] = "Promises"
    assert "The policy denies giving age to “research partner”" in said(go(app.run(), "anonymity"))
