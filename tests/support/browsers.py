"""Debian's Chromium and Firefox, driven by real clicks and keys over WebDriver BiDi.

Playwright needs its own build of Firefox, so this speaks the standard protocol directly.
"""

import itertools
import json
import time
from contextlib import contextmanager

from websockets.sync.client import connect

from linkcrawl.demo.server import Response, serve
from tests.support.services import PATIENCE_SECONDS, free_port, listening, program, running

BROWSERS = ("chromium", "firefox")
ENTER, ESCAPE, DOWN = "\ue007", "\ue00c", "\ue015"
_EVENTS = ["log.entryAdded", "network.beforeRequestSent", "browsingContext.downloadEnd"]
_SETTLING_SECONDS = 20
_FIND = """(selector, text) => [...document.querySelectorAll(selector)]
    .filter((node) => node.checkVisibility() && node.textContent.includes(text))"""


@contextmanager
def open_browser(name, folder):
    """Firefox has the dark theme. What a browser would ask of its maker ends at a local proxy."""
    port = free_port()
    with serve(lambda request: Response.not_found()) as proxy:
        prepare = _firefox if name == "firefox" else _chromium
        command, capabilities = prepare(port, folder, int(proxy.rpartition(":")[2]))
        with (
            running(command, lambda: listening(port)),
            connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket,
        ):
            browser = Browser(socket, folder)
            browser.send("session.new", capabilities={"alwaysMatch": capabilities})
            browser.send("session.subscribe", events=_EVENTS)
            saving = {"type": "allowed", "destinationFolder": str(folder)}
            browser.send("browser.setDownloadBehavior", downloadBehavior=saving)
            yield browser


def _firefox(port, folder, proxy_port):
    preferences = {
        "ui.systemUsesDarkTheme": 1,
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
        "network.proxy.type": 1,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": proxy_port for scheme in ("http", "ssl")},
    }
    profile = folder / "profile"
    profile.mkdir()
    lines = (f'user_pref("{key}", {json.dumps(value)});' for key, value in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))
    flags = ["--headless", "--no-remote", "--profile", profile, f"--remote-debugging-port={port}"]
    return [program("firefox-esr"), *flags], {}


def _chromium(port, folder, proxy_port):
    flags = [
        *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"),
        f"--user-data-dir={folder / 'profile'}",
        f"--proxy-server=127.0.0.1:{proxy_port}",
    ]
    options = {"binary": program("chromium"), "args": flags}
    return [program("chromedriver"), f"--port={port}"], {"goog:chromeOptions": options}


class Browser:
    def __init__(self, socket, folder):
        self.folder = folder
        self.events = []
        self._socket = socket
        self._ids = itertools.count(1)

    def send(self, method, **params):
        id_ = next(self._ids)
        self._socket.send(json.dumps({"id": id_, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != id_:
            self.events.append(message)
        assert message["type"] == "success", f"{method}: {message['message']}"
        return message["result"]

    def new_tab(self):
        return Tab(self, self.send("browsingContext.create", type="tab")["context"])


class Tab:
    """An element is the first visible one that fits a CSS selector and holds a text."""

    def __init__(self, browser, context):
        self.browser = browser
        self.context = context

    def _send(self, command, **params):
        return self.browser.send(command, context=self.context, **params)

    def resize(self, width, height):
        self._send("browsingContext.setViewport", viewport={"width": width, "height": height})

    def open(self, url):
        """Load the URL anew, even if only its fragment differs from the present one's."""
        for each in ("about:blank", url):
            self._send("browsingContext.navigate", url=each, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", wait="complete")

    def back(self):
        before = self.run("() => location.href")
        self.run("() => history.back()")
        settled(lambda: self.run("() => location.href") != before)

    def activate(self):
        self._send("browsingContext.activate")

    def close(self):
        self._send("browsingContext.close")

    def run(self, function, *arguments):
        """Call a JavaScript function in the page. What goes in and comes out is JSON."""
        call = f"({function})(...{json.dumps(arguments)})"
        reply = self.browser.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await {call} ?? null))()",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def each(self, selector, function, text=""):
        return self.run(f"(...query) => ({_FIND})(...query).map({function})", selector, text)

    def texts(self, selector, text=""):
        return self.each(selector, r"(node) => node.innerText.replace(/\s+/g, ' ').trim()", text)

    def text(self, selector, text=""):
        return self.texts(selector, text)[0]

    def click(self, selector, text="", times=1):
        aim = f"""(...query) => {{
            const [node] = ({_FIND})(...query);
            node.scrollIntoView({{block: "nearest"}});
            const [box] = node.getClientRects();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        }}"""
        x, y = self.run(aim, selector, text)
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press * times])

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._perform("key", strokes)

    def type(self, selector, text):
        self.each(selector, "(input) => { input.focus(); input.select(); }")
        self.press(text + ENTER)

    def choose(self, selector, value):
        """A headless browser draws no menu to click in."""
        self.run(
            """(selector, value) => Object.assign(document.querySelector(selector), {value})
                .dispatchEvent(new Event("change"))""",
            selector,
            value,
        )

    def _perform(self, device, actions):
        """Releasing the device keeps two clicks in one place from counting as a double one."""
        sources = [{"type": device, "id": device, "actions": actions}]
        self._send("input.performActions", actions=sources)
        self._send("input.releaseActions")

    def download(self, selector, text=""):
        """Click, and give the file that the browser saves."""
        self._take("browsingContext.downloadEnd")
        self.click(selector, text)
        settled(lambda: self._take("browsingContext.downloadEnd"))
        (saved,) = settled(lambda: list(self.browser.folder.glob("*.csv")))
        return saved.replace(self.browser.folder / "profile" / "saved.csv")

    def screenshot(self):
        """A PNG in Base64."""
        return self._send("browsingContext.captureScreenshot")["data"]

    def errors(self):
        """What scripts have thrown or logged since the last call."""
        return [entry["text"] for entry in self._take("log.entryAdded")]

    def requests(self):
        """The web URLs that pages have asked for since the last call."""
        urls = (sent["request"]["url"] for sent in self._take("network.beforeRequestSent"))
        return [url for url in urls if url.startswith("http")]

    def _take(self, method):
        self.run("() => null")  # Events are read only while waiting for a reply.
        events = self.browser.events
        self.browser.events = [event for event in events if event["method"] != method]
        return [event["params"] for event in events if event["method"] == method]


def settled(read):
    """What `read` gives, as soon as that is true."""
    deadline = time.monotonic() + _SETTLING_SECONDS
    while not (value := read()):
        assert time.monotonic() < deadline, "The page never came to that."
        time.sleep(0.02)
    return value
