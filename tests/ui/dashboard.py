"""Drive the dashboard without a browser."""

from streamlit.testing.v1 import AppTest

from privcore.resources import APP_FOLDER


def start():
    return AppTest.from_string("import app; app.main()", default_timeout=60).run()


def go(app, page):
    app.switch_page(str(APP_FOLDER / "pages" / f"{page}.py")).run()
    assert not app.exception
    return app


def upload(app, name, data):
    app.file_uploader[0].upload(name, data, "application/octet-stream").run()
    assert not app.exception
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "").startswith(label))


def said(app):
    """The page's text, without Markdown's backslashes."""
    assert not app.exception
    parts = (*app.error, *app.warning, *app.info, *app.markdown, *app.caption, *app.text)
    return "\n".join(part.value for part in parts).replace("\\", "")


def figures(app):
    """Each metric's last value, which on the Anonymity page is "after"."""
    return {metric.label: metric.value for metric in app.metric}
