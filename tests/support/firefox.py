"""A WebDriver BiDi client for stock Firefox, with the subset of Playwright's `Page` that
tests use.
"""

import json
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

PREFERENCES = {
    "ui.prefersReducedMotion": 1,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    # By default, each navigation starts a content process and a spare one.
    "dom.ipc.keepProcessesAlive.file": 1,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "ArrowRight": "\ue014", "Space": " "}
BUTTONS = {"left": 0, "right": 2}


@contextmanager
def launch_firefox(executable, profile_directory):
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (profile_directory / "user.js").write_text("\n".join(lines), "utf-8")
    command = [
        executable,
        "--headless",
        "--profile",
        profile_directory,
        "--remote-debugging-port",
        "0",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            websocket_url = next(line for line in process.stderr if b"ws://" in line).split()[-1]
            with connect(f"{websocket_url.decode()}/session", proxy=None, max_size=None) as socket:
                yield FirefoxPage(socket)
        finally:
            process.terminate()


class FirefoxPage:
    def __init__(self, socket):
        self.socket, self.errors = socket, []
        self.mouse = self.keyboard = self
        self.send_command("session.new", capabilities={})
        self.send_command("session.subscribe", events=["log.entryAdded"])
        self.context_id = self.send_command("browsingContext.create", type="tab")["context"]

    def send_command(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=60)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def set_viewport_size(self, viewport_size):
        self.send_command(
            "browsingContext.setViewport", context=self.context_id, viewport=viewport_size
        )

    def goto(self, url):
        self.send_command("input.releaseActions", context=self.context_id)
        self.send_command(
            "browsingContext.navigate", context=self.context_id, url=url, wait="complete"
        )

    def evaluate(self, expression):
        response = self.send_command(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self.context_id},
            awaitPromise=True,
            userActivation=True,
        )
        assert response["type"] == "success", response
        return json.loads(response["result"]["value"])

    def wait_for_function(self, expression):
        for _ in range(400):
            if self.evaluate(expression):
                return
            time.sleep(0.05)
        raise TimeoutError(expression)

    def move(self, x, y):
        self._perform_actions("pointer", {"type": "pointerMove", "x": x, "y": y})

    def down(self, button="left"):
        self._perform_actions("pointer", {"type": "pointerDown", "button": BUTTONS[button]})

    def up(self, button="left"):
        self._perform_actions("pointer", {"type": "pointerUp", "button": BUTTONS[button]})

    def press(self, key):
        self._perform_actions(
            "key",
            *({"type": action_type, "value": KEYS[key]} for action_type in ("keyDown", "keyUp")),
        )

    def _perform_actions(self, device_type, *actions):
        source = {"type": device_type, "id": device_type, "actions": actions}
        self.send_command("input.performActions", context=self.context_id, actions=[source])
