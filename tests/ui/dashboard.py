"""Drive the dashboard without a browser."""

import pandas as pd
from lxml import html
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


def plain_tables(app):
    """The page's HTML tables, as text. On the Anonymity page, the second is "after"."""
    bodies = [part.proto.body for part in app.get("html") if "<table>" in part.proto.body]
    tables = [
        [[cell.text_content() for cell in row] for row in html.fromstring(body).iter("tr")]
        for body in bodies
    ]
    return [pd.DataFrame(rows, columns=header) for header, *rows in tables]
