"""Every way to install, from one clean copy of the tracked files, used outside that copy.

The ways take turns in one environment, since the dependencies are the same for all.
"""

import json
import os
import shutil
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from uv import find_uv_bin

from tests.support.browser import jupyter
from tests.support.dex import assemble, simple_class
from tests.support.programs import require, run
from tests.support.shop import make_shop

ROOT = Path(__file__).parent.parent
UV = find_uv_bin()

pytestmark = pytest.mark.timeout(1200)


class Machine:
    """An environment with nothing in it, and a home folder with no caches or settings."""

    def __init__(self, folder):
        self.folder, self.checkout, self.venv = folder, folder / "checkout", folder / "venv"
        self.bin = self.venv / ("Scripts" if sys.platform == "win32" else "bin")
        self._git = require("git", "git")
        self._way = None
        self._copy_tracked_files()
        run(UV, "venv", "--quiet", "--python", sys.executable, self.venv, cwd=folder)

    def _copy_tracked_files(self):
        # New files count too, so that work can be tested before it is committed.
        listed = run(self._git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
        for name in filter(None, listed.split("\0")):
            if (ROOT / name).exists():
                (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.checkout / name)
        run(self._git, "init", cwd=self.checkout)
        run(self._git, "add", ".", cwd=self.checkout)

    def tracked(self, folder):
        return run(self._git, "ls-files", "-z", folder, cwd=self.checkout).rstrip("\0").split("\0")

    def _commit(self, message):
        settings = ("user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false")
        options = (word for setting in settings for word in ("-c", setting))
        run(self._git, *options, "commit", "--allow-empty", "--message", message, cwd=self.checkout)

    def install(self, way):
        if way != self._way:
            self._way = None
            self._install(way)
            self._way = way

    def _install(self, way):
        if "without" not in way:
            require("cc", "a C compiler (Debian: gcc)")
        self._uv("pip", "uninstall", "jarlab")
        bare = self._only_git() if "without" in way else {}
        if way == "binder":
            self._uv("pip", "install", "--requirements", "binder/requirements.txt", cwd=self.checkout)
        elif way == "editable":
            self.install_editable()
        elif way.startswith("git"):
            self._commit(way)  # A new one, or uv would take the wheel that it built for the last.
            self._uv("pip", "install", f"git+{self.checkout.as_uri()}", **bare)
        else:
            source = self.sdist() if bare else self.checkout
            self._uv("build", "--wheel", "--out-dir", self.folder / way, source, **bare)
            self._uv("pip", "install", *(self.folder / way).glob("*.whl"))

    def install_editable(self):
        """Without a compiler, which has no bearing on the extension and takes long."""
        (self.folder / "editable.txt").write_text(f"-e {self.checkout.as_uri()}")
        # A path on the command line would always be built again.
        self._uv("pip", "install", "--requirements", "editable.txt", **self._only_git())

    def sdist(self):
        if not (self.folder / "sdist").exists():
            self._uv("build", "--sdist", "--out-dir", self.folder / "sdist", self.checkout)
        return next((self.folder / "sdist").glob("*.tar.gz"))

    def user(self, name, **settings):
        """The environment of a user who has never run jarlab, Jupyter or Maven."""
        home = self.folder / "homes" / name
        home.mkdir(parents=True, exist_ok=True)
        own = ("JARLAB_", "JUPYTER_", "XDG_", "GRADLE_", "COURSIER_", "PYTHON", "PYTEST")
        kept = {variable: "" if variable.startswith(own) else value for variable, value in os.environ.items()}
        path = os.pathsep.join([str(self.bin), os.environ["PATH"]])
        return kept | {"HOME": str(home), "USERPROFILE": str(home), "PATH": path} | settings

    def run(self, program, *arguments, env):
        return run(self.bin / program, *arguments, env=env, cwd=env["HOME"])

    def _uv(self, *words, cwd=None, **settings):
        quick = {"UV_COMPILE_BYTECODE": "0", "CFLAGS": "-O0"}
        env = os.environ | quick | {"VIRTUAL_ENV": str(self.venv)} | settings
        run(UV, "--quiet", *words, cwd=cwd or self.folder, env=env)

    def _only_git(self):
        """No compiler, and no Node either."""
        folder = self.folder / "only-git"
        if not folder.exists():
            folder.mkdir()
            # git's own scripts need the last three.
            for program in filter(None, map(shutil.which, ("git", "basename", "sed", "uname"))):
                (folder / Path(program).name).symlink_to(program)
        return {"PATH": str(folder), "CC": "cc"}


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    yield Machine(folder)
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return make_shop(tmp_path_factory.mktemp("shop") / "shop.jar")


@contextmanager
def demo(machine, env):
    """Gives a function that fetches from the server of `jarlab demo`."""
    launcher = [machine.bin / "jarlab", "demo"]
    with jupyter(env["HOME"], env=env, launcher=launcher) as server, requests.Session() as http:
        http.trust_env = False
        http.headers["Authorization"] = f"token {server.token}"

        def get(path):
            response = http.get(server.url + path)
            response.raise_for_status()
            return response

        yield get


@pytest.fixture(scope="module")
def binder_user(machine):
    """After the steps that repo2docker takes. The network is off from then on."""
    machine.install("binder")
    run(require("bash", "bash"), "binder/postBuild", cwd=machine.checkout, env=machine.user("binder"))
    return machine.user("binder", JARLAB_OFFLINE="1")


def test_binder_has_every_engine_without_a_network(machine, binder_user, shop, tmp_path):
    (tmp_path / "app.dex").write_bytes(assemble([simple_class("a.Main", "")]))
    script = f"""
import jarlab
jar, app = jarlab.open({str(shop)!r}), jarlab.open({str(tmp_path / "app.dex")!r})
jar.return_constant("shop.Book.net", 31337)
for engine in ("vineflower", "cfr"):
    print("31337" in jar.source("shop.Book", engine=engine))
for engine in ("jadx", "dex2jar"):
    print("class Main" in app.source("a.Main", engine=engine))
"""
    assert machine.run("python", "-c", script, env=binder_user).split() == ["True"] * 4


def test_binder_runs_the_copiloting_notebook_without_a_network(machine, binder_user):
    machine.run("jupyter", "execute", machine.checkout / "notebooks" / "copilot.ipynb", env=binder_user)


def test_binder_names_packages_that_exist():
    lines = (ROOT / "binder" / "apt.txt").read_text().splitlines()
    packages = [line for line in lines if not line.startswith("#")]
    known = run(require("apt-cache", "Debian or Ubuntu"), "show", *packages)
    assert all(f"Package: {package}\n" in known for package in packages)


def test_the_demo_serves_the_tour_and_the_extension(machine, binder_user):
    machine.install("wheel")
    with demo(machine, binder_user) as get:
        page = get("")
        assert page.url.endswith("/lab/tree/tour.ipynb")
        assert "guava" in get("api/contents/tour.ipynb").text
        (bundle,) = (machine.venv / "share/jupyter/labextensions/jarlab/static").iterdir()
        assert bundle.name in page.text
        assert get(f"lab/extensions/jarlab/static/{bundle.name}").content == bundle.read_bytes()
        assert get("jarlab/kernels").json()["kernels"] == []


def test_offline_with_empty_caches_the_tour_runs_over_the_jdk(machine):
    machine.install("wheel")
    env = machine.user("offline", JARLAB_OFFLINE="1", JARLAB_HOME=str(machine.folder / "offline"))
    with demo(machine, env) as get:
        assert get("").url.endswith("/lab/tree/tour-offline.ipynb")
    tour = machine.folder / "offline" / "data" / "demo" / "tour-offline.ipynb"
    machine.run("jupyter", "execute", "--inplace", tour, env=env)
    assert "java.util.logging" in tour.read_text(encoding="utf-8")


@pytest.mark.parametrize("way", ["wheel", "git", "wheel without a compiler", "git without a compiler"])
def test_an_install_works_outside_the_checkout(machine, shop, way):
    machine.install(way)
    env = machine.user("plain", JARLAB_OFFLINE="1")

    report = json.loads(machine.run("jarlab", "doctor", "--json", env=env))
    assert report["scanner"] == ("interpreted" if "without" in way else "compiled")
    assert any("C compiler" in notice for notice in report["notices"]) == ("without" in way)
    sql = "select value from strings where owner = 'shop.Shop'"
    assert "secret recipes" in machine.run("jarlab", "query", shop, sql, env=env)

    package = Path(machine.run("python", "-c", "import jarlab; print(jarlab.__path__[0])", env=env).strip())
    assert package.is_relative_to(machine.venv)
    viewers = {path.stem for path in (machine.checkout / "extension/src/widgets").iterdir()}
    assert {path.stem for path in (package / "viewers/static").glob("*.js")} == viewers
    assert (package / "notebooks/tour.ipynb").exists()
    assert [name for name in machine.tracked("jarlab") if not (package.parent / name).exists()] == []
    extension = machine.venv / "share/jupyter/labextensions/jarlab"
    entry = json.loads((extension / "package.json").read_text())["jupyterlab"]["_build"]["load"]
    assert (extension / entry).exists()


def test_the_sdist_carries_the_bundles_and_no_packages_of_others(machine):
    with tarfile.open(machine.sdist()) as sdist:
        names = [name.partition("/")[2] for name in sdist.getnames()]
    assert {"jarlab/viewers/static/explorer.js", "extension/lab/dist/package.json"} <= set(names)
    assert [name for name in names if "node_modules" in name] == []


def test_an_editable_install_has_the_extension(machine):
    machine.install("editable")
    listed = machine.run("python", "-c", _LIST_EXTENSIONS, env=machine.user("plain"))
    assert listed.split() == ["True", "True"]


def test_a_checkout_in_the_working_directory_does_not_hide_the_package(machine, tmp_path):
    machine.install("editable")
    (tmp_path / "jarlab").mkdir()
    code = "import os, sys; os.chdir(sys.argv[1]); import jarlab; print(jarlab.open.__name__)"
    assert machine.run("python", "-c", code, tmp_path, env=machine.user("plain")).strip() == "open"


def test_a_build_does_not_make_itself_out_of_date(machine):
    """Or each `uv run` in a checkout would build again."""
    machine.install("editable")
    (record,) = machine.venv.glob("**/site-packages/jarlab-*.dist-info/RECORD")
    before = record.stat()
    machine.install_editable()
    assert (record.stat().st_ino, record.stat().st_ctime_ns) == (before.st_ino, before.st_ctime_ns)


_LIST_EXTENSIONS = """
from jupyter_core.paths import jupyter_config_path, jupyter_path
from jupyter_server.extension.config import ExtensionConfigManager
from jupyterlab_server.config import get_federated_extensions

print("jarlab" in get_federated_extensions(jupyter_path("labextensions")))
print(ExtensionConfigManager(read_config_path=jupyter_config_path()).enabled("jarlab.server.jupyter"))
"""
