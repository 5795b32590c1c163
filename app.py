"""Cutline's dashboard. Start it with `cutline`, or with `streamlit run app.py`."""

import streamlit as st

from cutline.dashboard import shell
from cutline.dashboard.server import session_sweep, web_routes
from cutline.dashboard.server.lifespan import lifespan
from cutline.dashboard.session import visitor

PAGES = ("data", "explore", "choose", "compare", "check", "validate", "decide", "report", "learn")


def main() -> None:
    """Draw the navigation and run the page that the address names."""
    pages = [st.Page(f"pages/{name}.py", title=name.capitalize(), url_path=name) for name in PAGES]
    # Streamlit's default page cannot have a path of its own, so a hidden one leads on to /explore.
    home = st.Page(shell.go_to_first_page, title="Cutline", default=True, visibility="hidden")
    visitor.current(arriving=True)  # before there is a link to click, since a click drops the address's token
    try:
        shell.run(st.navigation([home, *pages], position="top"))
    finally:
        session_sweep.page_has_run.set()


app = st.App(
    main,
    routes=web_routes.routes(),
    middleware=web_routes.middleware(),
    lifespan=lifespan,
    on_script_error=shell.on_fault,
)
