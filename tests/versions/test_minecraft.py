"""Against a server on loopback that serves Mojang's format, with a game of our own."""

import hashlib
import io

import pytest

import jarlab
from jarlab import sources
from tests.support.mojang import GAME, serving_mojang
from tests.support.programs import files_of, javac, make_jar
from tests.support.remapping import proguard
from tests.support.searching import ACME, refusal
from tests.support.tools import call


def zipped(entries):
    return make_jar(io.BytesIO(), entries).getvalue()


def bundle(game, library, sha256=None):
    of_game, of_library = (hashlib.sha256(jar).hexdigest() for jar in (game, library))
    return zipped(
        {
            "META-INF/versions.list": f"{sha256 or of_game}\t1.21\t1.21/server-1.21.jar",
            "META-INF/libraries.list": f"{of_library}\tnet.acme:acme:1\tnet/acme/acme-1.jar\n",
            "META-INF/libraries/net/acme/acme-1.jar": library,
            "META-INF/versions/1.21/server-1.21.jar": game,
        }
    )


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """Its classes, the same obfuscated by ProGuard, and the mapping."""
    folder = tmp_path_factory.mktemp("game")
    classes = files_of(javac(GAME, folder / "classes"))
    rules = [
        "-keep class net.minecraft.server.Main { *; }",
        "-repackageclasses",
        "-dontoptimize",
        "-keepattributes *",
    ]
    obfuscated, mapping = proguard(make_jar(folder / "game.jar", classes), folder, *rules)
    return classes, obfuscated.read_bytes(), b"# A notice stands here.\n" + mapping.read_bytes()


@pytest.fixture(autouse=True)
def mojang(monkeypatch):
    with serving_mojang(monkeypatch) as server:
        yield server


def test_both_sides_are_remapped_and_only_the_game_is_indexed(mojang, game, acme_jar, data_folder):
    _, obfuscated, mapping = game
    server = bundle(obfuscated, acme_jar.read_bytes())
    mojang.release("1.21", client=obfuscated, client_mappings=mapping, server=server, server_mappings=mapping)
    made = call("add_minecraft_version", version="latest_release", side="server")
    assert (made["version"], made["sourceType"], made["files"], made["problems"]) == (
        "1.21",
        "minecraft",
        2,
        [],
    )
    assert made["details"]["mappings"] == "official"
    assert "this.swell > 30" in sources.get_method_source("1.21", "net.minecraft.world.Creeper", "tick")
    assert sources.find_references("Creeper.Fuse.explode", exclude_declarations=True).name.tolist() == [
        "tick"
    ]
    assert "1.21/client" not in mojang.requests
    for _ in range(2):
        assert sources.add_minecraft_version("1.21").version[0] == "1.21-client"
    assert sources.search_symbol("swell", source_types=["minecraft"]).version.tolist() == [
        "1.21",
        "1.21-client",
    ]
    assert not list(data_folder.rglob("*.jar"))


def test_a_version_without_mappings_says_whether_it_needs_them(mojang, game, acme_jar):
    classes, obfuscated, _ = game
    mojang.release("1.12.2", client=obfuscated)
    mojang.release("26.1", client=zipped(classes))
    with pytest.warns(match="1.12.2 has no official mappings"):
        assert sources.add_minecraft_version("1.12.2").details[0]["mappings"] == "none"
    assert sources.search_text("boom").owner[0].partition("$")[0] == "a"
    made = sources.add_minecraft_version("latest_snapshot").iloc[0]
    assert (made.version, made.details["mappings"]) == ("26.1", "not needed")
    assert not any("obfuscated" in notice for notice in made.notices)
    assert "no server" in refusal(sources.add_minecraft_version, "26.1", "server").message


def test_an_old_server_s_libraries_and_an_index_of_the_user_s_are_left_alone(mojang, game, acme_jar):
    sources.index_sources("1.16", ACME)
    mojang.release("1.16", server=zipped(game[0] | files_of(acme_jar.parent / "classes")))
    assert sources.add_minecraft_version("1.16", "server").iloc[0][["version", "files"]].tolist() == [
        "1.16-server",
        2,
    ]


@pytest.mark.parametrize(
    ("name", "damage", "reason"),
    [
        ("1.21/client", lambda data: data[:-1] + b"!", "SHA-1"),
        ("1.21/client", lambda data: data[:-9], "size"),
        ("1.21/client", lambda data: lambda handler: handler.send(data[:99], len(data)), "failed"),
        ("1.21/client", lambda data: 404, "nothing at"),
        ("1.21/client_mappings", lambda data: data.replace(b"swell", b"smell"), "SHA-1"),
        ("1.21.json", lambda data: data + b" ", "SHA-1"),
        ("manifest.json", lambda data: b"<html>Sign in</html>", "not in Mojang's format"),
        ("manifest.json", lambda data: b'{"versions": [{"id": "1.21"}]}', "lacks 'url'"),
        ("manifest.json", lambda data: 500, "HTTP 500"),
    ],
)
def test_a_bad_download_leaves_nothing(mojang, game, data_folder, name, damage, reason):
    mojang.release("1.21", client=game[1], client_mappings=game[2])
    mojang.files[name] = damage(mojang.files[name])
    error = refusal(sources.add_minecraft_version, "1.21")
    assert (error.code, reason in error.message) == ("DOWNLOAD_FAILED", True), error
    assert sources.list_versions().empty
    assert not list(data_folder.glob("generations/*"))


def test_an_unknown_version_and_offline(mojang, game, monkeypatch):
    mojang.release("1.21.4", client=game[1])
    assert "1.21.4" in refusal(sources.add_minecraft_version, "1.21.5").suggestion
    mojang.requests.clear()
    monkeypatch.setenv("JARLAB_OFFLINE", "1")
    assert "JARLAB_OFFLINE" in refusal(sources.add_minecraft_version, "1.21.4").message
    assert mojang.requests == []


@pytest.mark.parametrize("sha256", [None, "0" * 64])
def test_opening_a_server_bundle_loads_the_game_and_checks_it(mojang, game, acme_jar, tmp_path, sha256):
    (tmp_path / "server.jar").write_bytes(server := bundle(zipped(game[0]), acme_jar.read_bytes(), sha256))
    with jarlab.open(tmp_path / "server.jar") as ws:
        assert list(dict.fromkeys(ws.classes.archive)) == [
            "server.jar!META-INF/versions/1.21/server-1.21.jar",
            "server.jar!META-INF/libraries/net/acme/acme-1.jar",
        ]
        assert ["SHA-256" in message for message in ws.problems.message] == ([True] if sha256 else [])
    if sha256:
        mojang.release("1.21", server=server)
        assert "SHA-256" in refusal(sources.add_minecraft_version, "1.21", "server").message
        assert sources.list_versions().empty


FORGE = 'modLoader="javafml"\r\n[[mods]]\r\nmodId="lamps" # its id\r\nversion="${file.jarVersion}"\r\n'


@pytest.mark.parametrize(
    ("metadata", "label", "loader"),
    [
        (
            {"fabric.mod.json": '\ufeff{"id": "lamps", "version": "1.2+mc26", "description": "a\nb"}'},
            "lamps:1.2+mc26",
            "fabric",
        ),
        ({"quilt.mod.json": '{"quilt_loader": {"id": "lamps", "version": "2"}}'}, "lamps:2", "quilt"),
        (
            {"META-INF/mods.toml": FORGE, "META-INF/MANIFEST.MF": "Implementation-Version: 3.1\r\n"},
            "lamps:3.1",
            "forge",
        ),
        (
            {"META-INF/mods.toml": FORGE + '[[dependencies.lamps]]\nmodId="neoforge"'},
            "lamps-final",
            "neoforge",
        ),
        ({"META-INF/neoforge.mods.toml": '[[mods]]\nmodId="lamps"\nversion="4"'}, "lamps:4", "neoforge"),
        ({"mcmod.info": '[{"modid": "lamps", "version": "0.5"}]'}, "lamps:0.5", "forge"),
        ({"fabric.mod.json": '{"id": "lamps", "version": "${version}"}'}, "lamps-final", "fabric"),
        ({}, "lamps-final", None),
    ],
)
def test_a_mod_is_labelled_by_its_metadata(game, tmp_path, metadata, label, loader):
    made = sources.add_mod_jar(make_jar(tmp_path / "lamps-final.jar", game[0] | metadata)).iloc[0]
    assert (made.version, made.source_type, made.details.get("loader")) == (f"mod:{label}", "mod", loader)
    assert sources.search_symbol("Creeper", source_types="mod").version[0] == made.version


def test_a_mod_s_arguments_come_before_its_metadata_and_only_files_are_taken(mojang, game, tmp_path):
    jar = str(make_jar(tmp_path / "lamps.jar", game[0] | {"fabric.mod.json": "{broken"}))
    made = call("add_mod_jar", jarPath=jar, modId="lights", version="9")
    assert (made["version"], made["notices"][0][:33]) == ("mod:lights:9", "fabric.mod.json could not be read")
    assert call("add_mod_jar", jarPath=jar, indexAs="mine")["version"] == "mine"
    for remote in (f"{mojang.url}/lamps.jar", "net.acme:lamps:1.0"):
        assert "not a local file" in refusal(call, "add_mod_jar", jarPath=remote).message
    assert mojang.requests == []
