from tests.tables.labelled_files import survey
from tests.ui.dashboard import figures, go, labelled, said, start, upload


def test_an_spss_file_is_uploaded_and_offered_for_stata(tmp_path):
    app = upload(start(), "survey.sav", survey(tmp_path / "a.sav").read_bytes())
    assert figures(app)["Rows"] == "300"
    assert "Values declared missing in Q2 and Q4" in said(app)
    assert not any(box.label == "Header row" for box in app.number_input)
    labelled(app.selectbox, "Encoding").select("GB18030").run()
    assert app.session_state["table"].reading.table["Q2"].label != "年龄"
    app.session_state["format"] = "dta"
    assert "V12 will be dropped" in said(go(app, "anonymity"))
