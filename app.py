"""The dashboard's entry point: navigation and the sign-in gate."""

import streamlit as st

from privcore.language import speaking, tr
from privcore.present import markup
from privcore.resources import APP_FOLDER
from privcore.ui import language, visitor
from privcore.ui.memory import collect_later, freeing_closed_sessions
from privcore.ui.widgets import problems_shown

PAGES = APP_FOLDER / "pages"
STYLE = """
.stMainBlockContainer { position: relative; padding: 4.5rem 3rem; max-width: 84rem; }
@media (min-width: 1200px) {
  div:has(> .st-key-visitor) {
    position: absolute; inset: 5.8rem 3rem auto auto; width: auto; z-index: 1;
  }
}
.st-key-pickers { display: grid; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)); }
div:has(> .st-key-unseen) { display: none; }
[class*="st-key-pay-"] { animation: ignore-a-double-click 0.6s; }
@keyframes ignore-a-double-click { from, to { pointer-events: none; } }
"""


def main() -> None:
    st.set_page_config(page_title="privcore", layout="wide")
    try:
        with speaking(language.settle()):
            _draw()
    finally:
        collect_later()


def _draw() -> None:
    st.logo(APP_FOLDER / "data" / "logo.svg", size="large")
    # Emoji, because Streamlit fetches a Material page icon from the web.
    pages = [
        st.Page(PAGES / "overview.py", title=tr("Overview"), icon="📋", default=True),
        st.Page(PAGES / "anonymity.py", title=tr("Anonymity"), icon="👥", url_path="anonymity"),
        st.Page(
            PAGES / "differential_privacy.py",
            title=tr("Differential privacy"),
            icon="📊",
            url_path="differential-privacy",
        ),
        st.Page(PAGES / "policy.py", title=tr("Policy"), icon="📜", url_path="policy"),
        st.Page(PAGES / "log.py", title=tr("Log"), icon="🧾", url_path="log"),
    ]
    page = st.navigation(pages, position="top")
    st.html(f"<style>{STYLE}{markup.STYLE}</style>")
    with problems_shown():
        visitor.gate()
        page.run()


# With a plain script, a first visit to /anonymity would run that page alone and skip main().
app = st.App(main, lifespan=freeing_closed_sessions)
