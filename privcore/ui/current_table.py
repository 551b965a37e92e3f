"""The visitor's open table. It lives in their session, and in no shared cache."""

import streamlit as st

from privcore.api.table_session import TableSession
from privcore.api.types import ReadOptions
from privcore.language import constant, current
from privcore.resources import SAMPLES

SAMPLE_TABLES = {
    "Service records": "service_records.csv",
    "Chinese school register": "school_register.xlsx",
}
SAMPLE_TITLES = {
    str(title): title
    for title in (constant("Service records"), constant("Chinese school register"))
}
_FIRST_SAMPLE = {"en": "Service records", "zh": "Chinese school register"}


def open_sample(title: str) -> None:
    name = SAMPLE_TABLES[title]
    st.session_state["table"] = TableSession(
        name, (SAMPLES / name).read_bytes(), ReadOptions(), title
    )


def current_table_session() -> TableSession:
    if "table" not in st.session_state:
        open_sample(_FIRST_SAMPLE[current()])
    session: TableSession = st.session_state["table"]
    return session
