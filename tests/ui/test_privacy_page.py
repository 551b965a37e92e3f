import pandas as pd
import pytest

from privcore import BadInput, Workspace
from privcore.workspace.operations import Operations
from privcore.workspace.samples import SAMPLE
from tests.ui.dashboard import figures, go, labelled, plain_tables, said, start, upload
from tests.workspace.conftest import PUPILS, add
from tests.workspace.test_faults import FAULTS
from tests.workspace.test_ledger import COUNT


def asking(app=None, dataset=None):
    app = app or go(start(), "differential_privacy")
    app.session_state["view"] = "Ask real questions"
    if dataset:
        app.query_params["dataset"] = dataset
    return app.run()


def test_the_lesson_opens_on_a_count_of_120():
    app = go(start(), "differential_privacy")
    table = plain_tables(app)[0]
    assert table["Mean error, theory"].tolist() == ["10", "2", "1", "0.5"]
    assert table["Mean error, simulated"].astype(float).between(0.45, 11).all()
    for text in ("a count of 120", "can rise to 73%", "ε = 0.6**", "the total is ε = 1."):
        assert text in said(app)
    labelled(app.number_input, "Or type it").set_value(0.37).run()
    assert (app.select_slider[0].value, len(plain_tables(app)[0])) == (0.37, 5)


def test_pitfall_11_reruns_change_neither_answer_nor_spend():
    app = asking()
    labelled(app.button, "Ask").click()
    answer = figures(asking(app))
    labelled(app.number_input, "ε to spend").set_value(0.5)
    assert figures(asking(app)) == figures(asking()) == answer != {}
    assert "free to read again" in said(asking())
    assert str(Operations().queries.dataset(SAMPLE).budget.spent) == "0.1"


def test_pitfalls_4_and_13_before_paying_two_tables_look_the_same():
    def page(frame):
        add(Operations(), frame=frame)
        app = asking(dataset="pupils")
        labelled(app.selectbox, "Statistic").select("sum")
        labelled(app.multiselect, "Only rows").set_value(["sex", "age"])
        asking(app)
        charts = [chart.proto.spec for chart in app.get("plotly_chart")]
        choices = [widget.options for widget in (*app.multiselect, *app.select_slider)]
        return said(app).replace("Version 2", "Version 1"), charts, choices

    assert page(PUPILS) == page(pd.DataFrame({"age": [99], "sex": ["X"], "score": [1]}))


def test_prefilled_declarations_must_be_confirmed():
    app = storing(asking())
    assert "prefilled from your data" in said(app)
    assert labelled(app.button, "Store").disabled
    labelled(app.checkbox, "These bounds").check()
    labelled(storing(app).button, "Store").click()
    assert "with a budget of ε = 1" in said(storing(app))
    assert Operations().queries.dataset("service_records").schema.labels("sex") == ("F", "M")


def viewing(app, view):
    app.session_state["view"] = view
    return app.run()


def storing(app):
    app.session_state["store"] = True
    return asking(app)


def spent(name):
    return str(Operations().queries.dataset(name).budget.spent)


def test_the_form_follows_the_overview_and_names_what_it_leaves_out():
    staff = pd.read_csv(FAULTS / "staff.csv").assign(joined=pd.date_range("2020", periods=1000))
    app = storing(
        go(upload(start(), "staff.csv", staff.to_csv(index=False).encode()), "differential_privacy")
    )
    assert labelled(app.selectbox, "Person column").value == "None: protect each row"
    assert "nothing can be asked about them: joined" in said(app)
    labelled(app.selectbox, "Person column").select("last_name")
    assert "The cap of 3 rows a person drops" in said(storing(app))


def test_edits_survive_a_folded_form_and_replacing_is_asked_first():
    add(Operations(), "service_records")
    Operations().queries.ask("service_records", COUNT)
    app = storing(asking())
    labelled(app.number_input, "Total budget (ε)").set_value(3.0)
    labelled(app.checkbox, "These bounds").check()
    app.session_state[app.session_state["table"].key("declared")] = {("sex", "Categories"): "F"}
    storing(app)
    app.session_state["store"] = False
    storing(viewing(app, "Understand the trade-off"))
    assert labelled(app.number_input, "Total budget (ε)").value == 3
    assert labelled(app.button, "Store").disabled
    labelled(app.checkbox, "Replace the rows").check()
    labelled(storing(app).button, "Store").click()
    assert "from version 1 of service_records, which is not the table now chosen" in said(
        storing(app)
    )
    assert Operations().queries.dataset("service_records").schema.labels("sex") == ("F",)


def test_a_click_for_a_deleted_dataset_charges_no_other():
    add(Operations())
    app = asking()
    Operations().queries.delete_dataset("pupils")
    labelled(app.button, "Ask").click()
    assert 'Refused: "pupils" was deleted or is not open to you' in said(asking(app))
    assert spent(SAMPLE) == "0"


def test_a_prediction_is_the_forms_and_the_models():
    app = viewing(asking(), "Predictions only")
    for label, predicted in (("Train", False), ("Predict, for free", True), ("Train", False)):
        labelled(app.button, label).click()
        assert bool(figures(viewing(app, "Predictions only"))) is predicted
    labelled(app.segmented_control, "For").set_value("A file")
    assert not viewing(app, "Predictions only").text_input


@pytest.mark.parametrize("view", ["Bulletin of tables", "Synthetic rows"])
def test_before_paying_for_a_product_two_tables_look_the_same(view):
    def page(frame):
        add(Operations(), frame=frame)
        return said(viewing(asking(dataset="pupils"), view)).replace("Version 2", "Version 1")

    assert page(PUPILS) == page(pd.DataFrame({"age": [99], "sex": ["X"], "score": [1]}))


def test_a_bulletin_states_its_error_first_and_the_steward_can_compare():
    app = viewing(asking(), "Bulletin of tables")
    labelled(app.multiselect, "Table 2").set_value(["sex"])
    assert (
        "86 cells: expect each count to be off by about 4; 95% of the time it is within ±12"
        in said(viewing(app, "Bulletin of tables"))
    )
    labelled(app.button, "Make the bulletin").click()
    assert "Every table sums to exactly" in said(viewing(app, "Bulletin of tables"))
    labelled(viewing(app, "Synthetic rows").button, "Make synthetic").click()
    labelled(viewing(app, "Synthetic rows").toggle, "Compare").set_value(True)
    assert "Not private" in said(viewing(app, "Synthetic rows"))
    assert spent(SAMPLE) == "1"


def test_a_chinese_visitor_opens_on_a_chinese_sample_whose_name_takes_no_real_rows():
    app = go(start(), "differential_privacy")
    app.query_params.update(lang="zh", view="Ask real questions")
    assert labelled(app.run().selectbox, "数据集").value == "学生名册示例"
    workspace = Workspace()
    assert workspace.query("学生名册示例", "count", epsilon=1).answer == pytest.approx(480, abs=30)
    with pytest.raises(BadInput, match="built-in sample"):
        workspace.add_dataset(
            "学生名册示例", pd.DataFrame({"age": [30]}), budget=1, bounds={"age": "0:99"}
        )
