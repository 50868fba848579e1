"""A server on loopback that serves Mojang's format, and a game of our own."""

import hashlib
import json
import os
import threading
from contextlib import contextmanager

from tests.maven.conftest import Repository

GAME = {
    "net/minecraft/server/Main.java": """package net.minecraft.server;
        public class Main {
            public static void main(String[] words) { new net.minecraft.world.Creeper().tick(words.length); }
        }""",
    "net/minecraft/world/Creeper.java": """package net.minecraft.world;
        public class Creeper {
            int swell;
            public void tick(int steps) { swell += steps; if (swell > 30) new Fuse().explode(); }
            static class Fuse { void explode() { System.out.println("boom"); } }
        }""",
}


class Mojang(Repository):
    def __init__(self):
        super().__init__()
        self.versions = []

    def listed(self, name, data):
        self.files[name] = data
        return {"sha1": hashlib.sha1(data).hexdigest(), "size": len(data), "url": f"{self.url}/{name}"}

    def release(self, version, **files):
        downloads = {key: self.listed(f"{version}/{key}", data) for key, data in files.items()}
        entry = self.listed(f"{version}.json", json.dumps({"id": version, "downloads": downloads}).encode())
        self.versions.insert(
            0, {"id": version, "type": "release", "url": entry["url"], "sha1": entry["sha1"]}
        )
        latest = {"release": self.versions[-1]["id"], "snapshot": version}
        self.files["manifest.json"] = json.dumps({"latest": latest, "versions": self.versions}).encode()


@contextmanager
def serving_mojang(monkeypatch):
    with Mojang() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("JARLAB_MINECRAFT_MANIFEST", f"{server.url}/manifest.json")
        monkeypatch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")
        yield server
        server.shutdown()
