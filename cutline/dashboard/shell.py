"""What runs around every page: styles, progress, messages, the address and the tab's storage."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from cutline import metrics as m
from cutline.analyses.check.review import is_worth_opening_on
from cutline.files.supervision import ReadingStopped
from cutline.live.assets import STYLES, static_text

from .controls import downloads, progress_bar
from .controls.places import Place, go_to
from .controls.study_edits import open_review
from .controls.widgets import explained, finish_inputs, say
from .data import direction_check
from .server import launch
from .session import tab_channel, visitor
from .session.page_address import address_of, set_address
from .session.session_state import Session

_PATHS_WITHOUT_RESULTS = ("data", "learn", "")
_NO_TOKEN = (
    "This is an example, not the file that Cutline was started with. To see that file, open the whole link that "
    "Cutline printed, with its token."
)


def add_styles(*names: str) -> None:
    """Put these style sheets from `live/static` on the page."""
    st.html(f"<style>{static_text(*names)}</style>")


def run(page: StreamlitPage) -> None:
    """Run a page, between opening the line to the visitor's tab and giving the tab what it is to keep."""
    icon = static_text("icon.svg")
    title = f"{page.title} · Cutline" if page.url_path else "Cutline"
    st.set_page_config(page_title=title, page_icon=icon, layout="wide")
    st.logo(icon, size="medium")
    add_styles(*STYLES, "app.css", "tab.css")
    session = visitor.current()
    unseen = st.container(key="unseen")
    with unseen:
        tab_channel.open_line(session)
    try:
        _settle_and_draw(page, session)
    except Exception:  # the tab must keep the work, and take actions again, after a fault too
        session.inputs.drop_presses()
        with unseen:
            tab_channel.hand_over(session)
        raise
    with unseen:
        tab_channel.hand_over(session)


def _settle_and_draw(page: StreamlitPage, session: Session) -> None:
    """Do what the visitor has asked for, draw the page, and then prepare any downloads."""
    with progress_bar.showing_progress(session):
        with _shortages_explained():
            session.settle(first=lambda: tab_channel.listen(session))
        if session.tab.is_arriving:
            return
        with _shortages_explained():
            _lead_on_to_answer(page, session)
        destination = st.session_state.pop("destination", None)
        if destination and destination != page.url_path:
            st.switch_page(f"pages/{destination}.py")
        messages = st.container(key="messages")
        with messages:
            _show_messages(session)
        if page.url_path in _PATHS_WITHOUT_RESULTS:
            session.shows_validation = False
        if session.is_held_up and page.url_path not in _PATHS_WITHOUT_RESULTS:
            st.switch_page("pages/data.py")
        with _shortages_explained(), explained(), progress_bar.unless_stopped(page.url_path, session):
            page.run()
        finish_inputs()
        with messages, _shortages_explained():
            downloads.deliver()
    session.record_rankings()
    if page.url_path == "learn" or session.awaited:
        set_address({})
    else:
        set_address(address_of(session.study))


def _lead_on_to_answer(page: StreamlitPage, session: Session) -> None:
    """Go from Data to Explore, or to a later period's review, once new data raise no question and bring no offer."""
    if not session.is_opening or session.draft or session.awaited:
        return
    is_on_data = page.url_path == Place.DATA.page
    if is_on_data and direction_check.is_unanswered(session.study):
        return
    has_offer = session.analysis_to_offer() or session.study.awaited_cohort
    if is_on_data and not has_offer:
        if is_worth_opening_on(session.study.at_decision()):
            open_review()
        else:
            go_to(Place.EXPLORE)
    session.is_opening = False


def _show_messages(session: Session) -> None:
    if session.error:
        say(session.error, "error")
    has_own_data = session.from_command_line or session.working.file or session.awaited
    if launch.command_line_file and not has_own_data:
        say(_NO_TOKEN, "caution")


def go_to_first_page() -> None:
    """Lead on to Explore, or to Data if the file raises a question."""
    session = visitor.current()
    session.is_opening = bool(session.question)
    name = "data" if session.question else "explore"
    st.switch_page(f"pages/{name}.py", query_params=st.query_params.to_dict())


def on_fault(error: Exception) -> bool:
    """Say on the page what went wrong. The True that it returns tells Streamlit to show no traceback there."""
    say(_fault_message(error), "error")
    return True


def _fault_message(error: Exception) -> str:
    if isinstance(error, m.InputError):
        return error.message
    if isinstance(error, ReadingStopped):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Your settings are safe; try fewer columns or a count table."
    if isinstance(error, OSError) and error.strerror:
        return f"Cutline cannot do this: {error.strerror}. Your data and settings are safe."
    return "Something went wrong inside Cutline. Your data and settings are safe; try another page or reload."


@contextmanager
def _shortages_explained() -> Iterator[None]:
    """Turn a lack of memory or disk into a message. It is no fault to log, and the rest of the page goes on."""
    try:
        yield
    except (MemoryError, OSError, ReadingStopped) as error:
        on_fault(error)
