"""Firefox and WebKit under WebDriver, with a home folder of their own and no way out of this machine."""

import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium.webdriver import FirefoxOptions, Proxy, Remote, WebKitGTKOptions
from selenium.webdriver.common.options import ArgOptions
from selenium.webdriver.remote.file_detector import UselessFileDetector

from .harness import serving

PATIENCE = 110  # seconds; Selenium gives up on a driver after 120
QUIET: dict[str, str | int | bool] = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.blockedURIs.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


@contextmanager
def dead_end(asked: list[str]) -> Iterator[str]:
    """The address of a proxy that notes each request and passes none on."""

    class Noting(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            asked.append(self.rfile.readline().decode("latin-1").strip())

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Noting) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def firefox(home: Path) -> tuple[list[str], ArgOptions]:
    options = FirefoxOptions()
    saving: dict[str, str | int] = {"dir": str(home), "folderList": 2, "alwaysOpenPanel": False}
    for name, value in (QUIET | {f"browser.download.{name}": value for name, value in saving.items()}).items():
        options.set_preference(name, value)
    return ["geckodriver", "--port={port}", "--websocket-port=0", f"--profile-root={home}"], options


def webkit(home: Path) -> tuple[list[str], ArgOptions]:
    return ["WebKitWebDriver", "--port={port}", "--host=127.0.0.1"], WebKitGTKOptions()


ENGINES = {"firefox": firefox, "webkit": webkit}


@contextmanager
def browser(engine: str, home: Path, outside: list[str]) -> Iterator[Remote]:
    """`Remote` speaks to a driver that is already running, so Selenium's manager and its statistics never start."""
    command, options = ENGINES[engine](home)
    env = {"HOME": str(home), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "NO_AT_BRIDGE": "1", "GDK_BACKEND": "x11"}
    with dead_end(outside) as proxy, serving(command, folder=home, env=env, health="/status") as driver:
        options.proxy = Proxy({"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]})
        with Remote(driver.url, options=options, file_detector=UselessFileDetector()) as page:
            page.set_script_timeout(PATIENCE)
            page.set_window_rect(0, 0, 1366, 768)
            wide, high = page.execute_script("return [innerWidth, innerHeight]")
            page.set_window_size(2 * 1366 - wide, 2 * 768 - high)
            yield page
