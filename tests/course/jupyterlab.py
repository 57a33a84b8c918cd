"""Drive one real JupyterLab, started by `skillkit lab`, in Chromium.

To look at a lesson in both themes: python -m tests.course.jupyterlab FOLDER NAME [zh/NAME ...]
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none", "scrollPastEnd": False},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
PATIENCE = 120_000  # milliseconds, for a busy machine
WIDTH, HEIGHT = 1000, 1500
NOTEBOOK = "jupyterapp.shell.currentWidget"


class Lab:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder

    def open(self, name, *, run=True, server=None, recordings="off"):
        """Open "01_first_call" or "zh/01_first_call", and Run All.

        The model is the recording alone, or else the loopback `server`. With
        `recordings="first"`, that server gets only the requests that have no recording.
        """
        self.close()
        settings = "SKILLKIT_RECORDINGS=only"
        if server:
            settings = f"SKILLKIT_RECORDINGS={recordings}\nSKILLKIT_MODEL=other\n"
            settings += f"SKILLKIT_BASE_URL={server.url}"
        (self.folder / ".env").write_text(settings, encoding="utf-8")
        self.command("docmanager:open", path=f"{name}.ipynb")
        self._until(f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
        if run:
            self.command("notebook:run-all-cells")
            self._no_cell_failed()
        return self

    def add_cell(self, code):
        """Run more code at the end of the notebook, such as a widget on a scripted model."""
        self.page.evaluate(
            f"""source => {{
                const notebook = {NOTEBOOK}.content;
                notebook.model.sharedModel.addCell({{cell_type: "code", source}});
                notebook.deselectAll();
                notebook.activeCellIndex = notebook.widgets.length - 1;
            }}""",
            code,
        )
        self.command("notebook:run-cell")
        self._no_cell_failed()
        return self.page.locator(".jp-CodeCell").last

    @contextmanager
    def busy(self):
        """Keep the kernel from reading any message, as a long cell or a slow machine does."""
        hold = self.folder / "hold"
        hold.touch()
        code = "import os, time\nprint(flush=True)\n"
        code += f"while os.path.exists({str(hold)!r}): time.sleep(0.05)"
        self.page.evaluate(
            f"""code => new Promise(begun => {{
                const reply = {NOTEBOOK}.sessionContext.session.kernel.requestExecute({{code}});
                reply.onIOPub = message => message.header.msg_type === "stream" && begun();
            }})""",
            code,
        )
        try:
            yield
        finally:
            hold.unlink()

    def panel(self, index=0):
        """A widget of the notebook, as a Playwright locator. -1 is the last."""
        panel = self.page.locator(".skillkit-panel").nth(index)
        panel.scroll_into_view_if_needed()
        return panel

    def restart(self):
        self.page.evaluate(f"async () => {{ await {NOTEBOOK}.sessionContext.restartKernel() }}")

    def reload(self):
        """Load the page again, as F5 does."""
        self.page.reload()
        self._until("window.jupyterapp")
        self._until(f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")

    def theme(self, name):
        """Switch to "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self._until(f"document.body.dataset.jpThemeName === 'JupyterLab {name}'")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def screenshots(self, prefix, part=None):
        """Save a part, or the notebook a screen at a time, as PREFIX-light-1.png and so on."""
        scroller = self.page.locator(".jp-NotebookPanel .jp-WindowedPanel-outer")
        for theme in ("Dark", "Light"):
            self.theme(theme)
            if part:
                part.screenshot(path=f"{prefix}-{theme.lower()}.png")
                continue
            whole, screen = scroller.evaluate("e => [e.scrollHeight, e.clientHeight]")
            for number, top in enumerate(range(0, whole, screen), 1):
                scroller.evaluate("(e, top) => e.scrollTo(0, top)", top)
                scroller.screenshot(path=f"{prefix}-{theme.lower()}-{number}.png")

    def command(self, name, /, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def close(self):
        self.page.evaluate("""async () => {
            for (const tab of [...jupyterapp.shell.widgets("main")]) tab.dispose();
            await jupyterapp.serviceManager.sessions.shutdownAll();
        }""")

    def _until(self, condition):
        self.page.wait_for_function(f"() => {condition}", polling=100)

    def _no_cell_failed(self):
        errors = self.page.evaluate(
            f"""{NOTEBOOK}.content.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])
                .filter(output => output.ename).map(output => [output.ename, output.evalue])"""
        )
        assert errors == []


@contextmanager
def running(home):
    """A Lab on a copy of the course, with all of Jupyter's own files under `home`."""
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert browser, f"The browser tests need one of {BROWSERS} on PATH."
    with _server(home) as url, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser, args=QUIET)
        page = chromium.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE / 4)
        page.goto(url)
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft() }")
        yield Lab(page, home / "course")
        chromium.close()


@contextmanager
def _server(home):
    for plugin, values in SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    variables = {name: value for name, value in os.environ.items() if "SKILLKIT_" not in name}
    for kind in ("CONFIG", "DATA", "RUNTIME"):
        variables[f"JUPYTER_{kind}_DIR"] = str(home / kind.lower())
    for kind in ("SETTINGS", "WORKSPACES"):
        variables[f"JUPYTERLAB_{kind}_DIR"] = str(home / kind.lower())
    command = [sys.executable, "-m", "skillkit", "lab", "--no-browser", f"--port={port}"]
    command += [f"--folder={home / 'course'}", "--", "--expose-app-in-browser"]
    command += ["--ServerApp.port_retries=0", "--LabApp.extension_manager=readonly"]
    log = home / "jupyter.log"
    with log.open("wb") as output:
        variables["JUPYTER_TOKEN"] = token
        process = subprocess.Popen(command, env=variables, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while b"is running at" not in log.read_bytes():
            assert process.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/lab?token={token}"
    finally:
        process.terminate()
        process.wait(60)


if __name__ == "__main__":
    folder, *names = sys.argv[1:]
    with tempfile.TemporaryDirectory() as home, running(Path(home)) as lab:
        for name in names:
            lab.open(name).screenshots(Path(folder, name.replace("/", "-")))
