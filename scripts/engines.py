"""Firefox and WebKit under WebDriver, with a home folder of their own and no way out of this machine."""

import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium.webdriver import FirefoxOptions, Proxy, Remote, WebKitGTKOptions
from selenium.webdriver.common.options import ArgOptions
from selenium.webdriver.remote.file_detector import UselessFileDetector

from .harness import LAPTOP_SCREEN, serving

PATIENCE = 110  # seconds; Selenium gives up on a driver after 120
# Preferences that stop Firefox from making requests of its own.
_QUIET: dict[str, str | int | bool] = {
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
def dead_end_proxy(requests: list[str]) -> Iterator[str]:
    """The address of a proxy that notes each request and passes none on."""

    class RequestNoter(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            requests.append(self.rfile.readline().decode("latin-1").strip())

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), RequestNoter) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def firefox(home: Path) -> tuple[list[str], ArgOptions]:
    """The command for Firefox's driver, and options for a Firefox that downloads to `home` without asking."""
    options = FirefoxOptions()
    for name, value in _QUIET.items():
        options.set_preference(name, value)
    options.set_preference("browser.download.dir", str(home))
    options.set_preference("browser.download.folderList", 2)  # which means that folder
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return ["geckodriver", "--port={port}", "--websocket-port=0", f"--profile-root={home}"], options


def webkit(home: Path) -> tuple[list[str], ArgOptions]:
    """The command for WebKit's driver, and its options. It downloads to its home folder by itself."""
    return ["WebKitWebDriver", "--port={port}", "--host=127.0.0.1"], WebKitGTKOptions()


ENGINES = {"firefox": firefox, "webkit": webkit}


def _size_as_laptop(page: Remote) -> None:
    """Make the page itself as large as a laptop's screen, whatever the window's frame takes."""
    width = LAPTOP_SCREEN["width"]
    height = LAPTOP_SCREEN["height"]
    page.set_window_rect(0, 0, width, height)
    inner_width, inner_height = page.execute_script("return [innerWidth, innerHeight]")
    page.set_window_size(width + (width - inner_width), height + (height - inner_height))


@contextmanager
def browser(engine: str, home: Path, outside_requests: list[str]) -> Iterator[Remote]:
    """One of the `ENGINES`, for the length of a block. Each request beyond this machine is noted, and goes nowhere.

    `Remote` speaks to a driver that is already running, so Selenium's manager and its statistics never start.
    """
    command, options = ENGINES[engine](home)
    env = {"HOME": str(home), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "NO_AT_BRIDGE": "1", "GDK_BACKEND": "x11"}
    with dead_end_proxy(outside_requests) as proxy, serving(command, folder=home, env=env, health="/status") as driver:
        options.proxy = Proxy({"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]})
        with Remote(driver.url, options=options, file_detector=UselessFileDetector()) as page:
            page.set_script_timeout(PATIENCE)
            _size_as_laptop(page)
            yield page
