import hashlib
import io
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.caches import empty_home


class Repository(ThreadingHTTPServer):
    """A Maven repository on loopback. A file is bytes, an HTTP status, or a function of the handler."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []

    def put(self, path, data):
        self.files[path] = data
        self.files[f"{path}.sha1"] = hashlib.sha1(data).hexdigest().encode()

    def publish(self, coordinates, pom="", packaging="jar"):
        """Add an artifact, and return its file's path in the repository."""
        group, artifact, version = coordinates.split(":")
        stem = f"{group.replace('.', '/')}/{artifact}/{version}/{artifact}-{version}"
        names = f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
        head = f"<modelVersion>4.0.0</modelVersion>{names}<packaging>{packaging}</packaging>"
        self.put(f"{stem}.pom", f"<project>{head}{pom}</project>".encode())
        if packaging != "pom":
            with zipfile.ZipFile(archive := io.BytesIO(), "w") as jar:
                jar.writestr("name.txt", coordinates * 20_000)
            self.put(f"{stem}.{packaging}", archive.getvalue())
        return f"{stem}.{packaging}"

    def list_versions(self, folder, *versions):
        listed = "".join(f"<version>{version}</version>" for version in versions)
        metadata = f"<metadata><versioning><versions>{listed}</versions></versioning></metadata>"
        self.put(f"{folder}/maven-metadata.xml", metadata.encode())

    def handle_error(self, request, client_address):
        """Clients that hang up are part of the tests."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path[1:])
        answer = self.server.files.get(self.path[1:], 404)
        if callable(answer):
            answer(self)
        elif isinstance(answer, int):
            self.send_error(answer)
        else:
            self.send(answer)

    def send(self, data, length=None):
        self.send_response(200)
        self.send_header("Content-Length", str(length or len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def home(tmp_path, monkeypatch):
    return empty_home(tmp_path, monkeypatch)


@pytest.fixture
def repository(home, monkeypatch):
    with Repository() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("JARLAB_MAVEN_REPOSITORIES", server.url)
        monkeypatch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")
        yield server
        server.shutdown()
