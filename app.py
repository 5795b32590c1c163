"""Cutline's dashboard. Start it with `cutline`, or with `streamlit run app.py`."""

import streamlit as st

from cutline.ui import internals, server, session, shell

PAGES = ("data", "explore", "choose", "compare", "check", "decide", "report", "learn")


def main() -> None:
    pages = [st.Page(f"pages/{name}.py", title=name.capitalize(), url_path=name) for name in PAGES]
    # Streamlit's default page cannot have a path of its own, so a hidden one leads on to /explore.
    home = st.Page(shell.go_to_first_page, title="Cutline", default=True, visibility="hidden")
    session.current(arriving=True)  # before there is a link to click, since a click drops the address's token
    try:
        shell.run(st.navigation([home, *pages], position="top"))
    finally:
        internals.has_run.set()


app = st.App(
    main,
    routes=server.routes(),
    middleware=server.middleware(),
    lifespan=internals.lifespan,
    on_script_error=shell.on_fault,
)
