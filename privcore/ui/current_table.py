"""The visitor's open table. It lives in their session, and in no shared cache."""

import streamlit as st

from privcore.api.table_session import TableSession
from privcore.api.types import ReadOptions
from privcore.resources import SAMPLES

SAMPLE_TABLES = {
    "Service records": "service_records.csv",
    "Chinese school register": "school_register.xlsx",
}


def open_sample(title: str) -> None:
    name = SAMPLE_TABLES[title]
    st.session_state["table"] = TableSession(
        name, (SAMPLES / name).read_bytes(), ReadOptions(), title
    )


def current_table_session() -> TableSession:
    if "table" not in st.session_state:
        open_sample(next(iter(SAMPLE_TABLES)))
    session: TableSession = st.session_state["table"]
    return session
