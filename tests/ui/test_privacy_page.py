import pandas as pd

from privcore.workspace.operations import Operations
from privcore.workspace.queries import SAMPLE
from tests.ui.dashboard import figures, go, labelled, said, start
from tests.workspace.conftest import PUPILS, add


def asking(app=None, dataset=None):
    app = app or go(start(), "differential_privacy")
    app.session_state["view"] = "Ask real questions"
    if dataset:
        app.query_params["dataset"] = dataset
    return app.run()


def test_the_lesson_opens_on_a_count_of_120():
    app = go(start(), "differential_privacy")
    table = app.table[0].value
    assert table["Mean error, theory"].tolist() == ["10", "2", "1", "0.5"]
    assert table["Mean error, simulated"].astype(float).between(0.45, 11).all()
    for text in ("a count of 120", "can rise to 73%", "ε = 0.6**", "the total is ε = 1."):
        assert text in said(app)
    labelled(app.number_input, "Or type it").set_value(0.37).run()
    assert (app.select_slider[0].value, len(app.table[0].value)) == (0.37, 5)


def test_pitfall_11_reruns_change_neither_answer_nor_spend():
    app = asking()
    app.button(key="ask").click()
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
    def storing(app):
        app.session_state["store"] = True
        return asking(app)

    app = storing(asking())
    assert "prefilled from your data" in said(app)
    assert labelled(app.button, "Store").disabled
    labelled(app.checkbox, "These bounds").check()
    labelled(storing(app).button, "Store").click()
    assert "with a budget of ε = 1" in said(storing(app))
    assert Operations().queries.dataset("service_records").schema.labels("sex") == ("F", "M")
