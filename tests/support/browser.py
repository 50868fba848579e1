"""A real Jupyter server, and Chromium to look at it.

with jupyter(folder) as server, chromium() as browser:
    page = server.open_notebook(browser, ["import jarlab", "jarlab.view(jarlab.open('app.jar'))"])
    run_all(page)
"""

import itertools
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
import requests
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import require

PATIENCE = 90
"""Seconds. Only a failure waits this long."""

_QUIET_CHROMIUM = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def chromium():
    program = require("chromium", "Chromium (Debian: chromium)")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET_CHROMIUM)
        try:
            yield browser
        finally:
            browser.close()


class Server:
    """It serves JupyterLab under `lab/` and Notebook 7 under `notebooks/`."""

    def __init__(self, url, token, folder):
        self.url, self.token, self.folder = url, token, folder
        self._numbers = itertools.count(1)

    def open(self, browser, path, width=1400, height=1000):
        """A page in a context of its own: `page.context.close()` ends it."""
        context = browser.new_context(
            viewport={"width": width, "height": height}, permissions=["clipboard-read", "clipboard-write"]
        )
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.goto(f"{self.url}{path}?token={self.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored }")
        return page

    def open_notebook(self, browser, cells, app="lab", name=None, **size):
        """A new notebook whose kernel is ready. `app` is `lab` or `notebook`. No cell has run."""
        number = next(self._numbers)
        name = name or f"notebook-{number}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, self.folder / name)
        path = f"lab/workspaces/w{number}/tree/{name}" if app == "lab" else f"notebooks/{name}"
        page = self.open(browser, path, **size)
        page.wait_for_function("jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.kernel.info")
        return page

    def end_kernels(self):
        headers = {"Authorization": f"token {self.token}"}
        with requests.Session() as http:
            http.trust_env = False
            for session in http.get(f"{self.url}api/sessions", headers=headers).json():
                http.delete(f"{self.url}api/sessions/{session['id']}", headers=headers)


def command(page, name, **arguments):
    """Run one of Jupyter's commands, as its menus do, and wait for it."""
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
    )


def run_all(page):
    command(page, "notebook:run-all-cells")
    errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']").filter(has_text="Traceback")
    assert errors.all_inner_texts() == []


def in_kernel(page, code):
    """Run code in the notebook's kernel, outside any cell. Gives what it printed."""
    reply = page.evaluate(
        """async (code) => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const future = kernel.requestExecute({code});
            let printed = "";
            future.onIOPub = (message) => { printed += message.content.text ?? "" };
            return {...(await future.done).content, printed};
        }""",
        code,
    )
    assert reply["status"] == "ok", "\n".join(reply["traceback"])
    return reply["printed"].strip()


@contextmanager
def jupyter(folder, *flags, env=None, launcher=(sys.executable, "-m", "jupyterlab")):
    """Serve `folder` on a free local port, apart from the user's settings. Kernels inherit `env`."""
    folder = Path(folder)
    private, token = folder / ".jupyter", secrets.token_hex(16)
    for plugin, values in _SETTINGS.items():
        path = private / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    variables = {**os.environ, **(env or {}), **{name: str(private / to) for name, to in places.items()}}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"),
        *("--LabApp.expose_app_in_browser=True", "--JupyterNotebookApp.expose_app_in_browser=True"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    log = private / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*launcher, *options, *flags],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield Server(_address(process, private / "runtime", log), token, folder)
    finally:
        _stop(process)


def _address(process, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        if "Control-C" in log.read_text(errors="replace"):
            info = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
            # Jupyter announces itself before it listens.
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", info["port"])):
                return info["url"]
        time.sleep(0.05)
    raise AssertionError(f"Jupyter did not start:\n{log.read_text(errors='replace')}")


def _stop(process):
    family = []
    with suppress(psutil.NoSuchProcess):
        family = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(15)
    for member in (process, *family):
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()
