"""Each visitor's own language, and the switch that changes it."""

from enum import Enum

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from privcore.language import LANGUAGES, Language, current, fall_back_on, tr

_NAMES = {"en": "English", "zh": "中文"}
_KEY, _SWITCH, _PARAMETER = "language", "language:switch", "lang"


def settle() -> Language:
    """The address wins, then the session's choice, then the browser."""
    browser: Language = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
    asked, before = st.query_params.get(_PARAMETER), st.session_state.get(_KEY)
    language = next(own for wish in (asked, before, browser) for own in LANGUAGES if own == wish)
    st.session_state[_KEY] = language
    # Going to another page empties the address, and a reload would then forget the choice.
    if language not in (asked, browser):
        st.query_params[_PARAMETER] = language
    if before not in (None, language):
        _resend_choices()
    return language


def switch() -> None:
    def choose() -> None:
        st.session_state[_KEY] = st.query_params[_PARAMETER] = st.session_state[_SWITCH]
        _resend_choices()

    st.session_state[_SWITCH] = current()
    st.segmented_control(
        tr("Language"),
        LANGUAGES,
        format_func=_NAMES.__getitem__,
        required=True,
        key=_SWITCH,
        on_change=choose,
        label_visibility="collapsed",
    )


def clear_session() -> None:
    """Forget everything but the language."""
    language = current()
    st.session_state.clear()
    st.session_state[_KEY] = language


def _resend_choices() -> None:
    """A browser knows a choice by its label, and would send back one that no longer exists."""
    for key, value in st.session_state.to_dict().items():
        first = value[0] if type(value) in (list, tuple) and value else value
        # Buttons, uploads and editors may not be set, and their values are of other types.
        if (
            isinstance(first, str | int | float | Enum)
            and not isinstance(first, bool)
            and first != ""
        ):
            st.session_state[key] = value


def _of_visitor() -> Language | None:
    if (context := get_script_run_ctx(suppress_warning=True)) is None:
        return None
    # Reading st.session_state lets a rerun interrupt, which making a message must not do.
    state = context.session_state._state
    language: Language | None = state[_KEY] if _KEY in state else None  # noqa: SIM401
    return language


fall_back_on(_of_visitor)
