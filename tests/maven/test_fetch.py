import hashlib
import os
import subprocess
import sys
import threading

import jgo
import pytest

import jarlab
from jarlab import maven, progress
from jarlab.errors import Cancelled, LimitExceeded, WriteFailed
from jarlab.maven import ArtifactNotFound, DownloadFailed, repositories
from tests.support.caches import place

SHOP = "com.acme:shop:1.0"
PLACES = [
    ".m2/repository/com/acme/shop/1.0/shop-1.0.jar",
    ".gradle/caches/modules-2/files-2.1/com.acme/shop/1.0/3f9a/shop-1.0.jar",
    ".ivy2/cache/com.acme/shop/bundles/shop-1.0.jar",
    "coursier/https/repo.example/content/releases/com/acme/shop/1.0/shop-1.0.jar",
    "jarlab/cache/downloads/maven2/com/acme/shop/1.0/shop-1.0.jar",
]


def left_in_cache(home):
    return list((home / "jarlab/cache/downloads").glob("*"))


@pytest.mark.parametrize("where", PLACES)
def test_a_local_copy_is_used_and_recognised(where, repository, home):
    path = place(home / where)
    assert maven.fetch(SHOP) == path
    assert str(maven.coordinates_of(path)) == SHOP
    assert repository.requests == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_the_local_repository_of_the_settings_file(encoding, repository, home):
    text = '<settings xmlns="urn:x"><localRepository>\r\n ${user.home}/dépôt </localRepository></settings>'
    place(home / ".m2/settings.xml", text.encode(encoding))
    path = place(home / "dépôt/com/acme/shop/1.0/shop-1.0.jar")
    assert maven.fetch(SHOP) == path


def test_a_file_is_downloaded_once(repository, home):
    published = repository.files[repository.publish(SHOP)]
    assert maven.find_local(SHOP) is None
    assert maven.fetch(SHOP).read_bytes() == published
    repository.requests.clear()
    assert maven.fetch(SHOP) == maven.find_local(SHOP) == home / PLACES[-1]
    assert repository.requests == []


def test_an_aar_and_its_sources(repository):
    path = repository.publish(SHOP, packaging="aar")
    repository.put(path.replace(".aar", "-sources.jar"), repository.files[path])
    aar = maven.fetch(SHOP)
    assert aar.name == "shop-1.0.aar"
    assert maven.fetch(maven.coordinates_of(aar), classifier="sources") == aar.with_name(
        "shop-1.0-sources.jar"
    )


def test_a_relocated_artifact_is_followed(repository):
    repository.publish("org.acme:shop:1.0")
    moved = "<relocation><groupId>org.acme</groupId></relocation>"
    repository.publish(SHOP, f"<distributionManagement>{moved}</distributionManagement>", "pom")
    assert str(maven.coordinates_of(maven.fetch(SHOP))) == "org.acme:shop:1.0"


def test_a_snapshot_is_fetched_by_its_build(repository):
    data = repository.files[repository.publish(SHOP)]
    build = "<snapshot><timestamp>20240101.120000</timestamp><buildNumber>7</buildNumber></snapshot>"
    folder = "com/acme/shop/2-SNAPSHOT"
    repository.put(
        f"{folder}/maven-metadata.xml", f"<metadata><versioning>{build}</versioning></metadata>".encode()
    )
    repository.put(f"{folder}/shop-2-20240101.120000-7.jar", data)
    assert maven.fetch("com.acme:shop:2-SNAPSHOT").read_bytes() == data


def test_a_later_repository_makes_up_for_a_failing_one(repository, monkeypatch):
    path = repository.publish(SHOP)
    repository.files[f"broken/{path}"] = 500
    monkeypatch.setenv("JARLAB_MAVEN_REPOSITORIES", f"{repository.url}/broken, {repository.url}/")
    assert maven.fetch(SHOP).read_bytes() == repository.files[path]


def test_a_passing_failure_is_retried(repository):
    path = repository.publish(SHOP)
    data = repository.files[path]
    repository.files[path] = lambda h: (
        h.send(data) if repository.requests.count(path) > 1 else h.send_error(503)
    )
    assert maven.fetch(SHOP).read_bytes() == data


@pytest.mark.parametrize(
    ("jar", "checksum", "cause"),
    [
        (None, b"0" * 40, "the repository says 0000"),
        (None, b"<html>Log in</html>", "holds no checksum"),
        (None, 500, "HTTP 500"),
        (403, None, "HTTP 403"),
        (b"<html>Log in</html>", 404, "not a zip"),
        (lambda handler: handler.send(b"PK", length=1000), None, "IncompleteRead"),
        (lambda handler: None, None, "closed connection"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_made_up_by_hand(jar, checksum, cause, repository, home):
    path = repository.publish(SHOP)
    repository.files |= {name: file for name, file in {path: jar, f"{path}.sha1": checksum}.items() if file}
    with pytest.raises(DownloadFailed, match=cause) as caught:
        maven.fetch(SHOP)
    assert left_in_cache(home) == []
    named = home / caught.value.suggestion.partition("save it as ")[2].removesuffix(".")
    assert place(named) == maven.fetch(SHOP)


@pytest.mark.parametrize("form", ["{}  shop-1.0.jar\r\n", "SHA1(shop-1.0.jar)= {}\n", "\ufeff{}"])
def test_checksums_as_tools_print_them(form, repository):
    path = repository.publish(SHOP)
    repository.files[f"{path}.sha1"] = form.format(repository.files[f"{path}.sha1"].decode().upper()).encode()
    assert maven.fetch(SHOP).read_bytes() == repository.files[path]


def test_a_pin_holds_for_downloads_and_for_local_copies(repository, home):
    data = repository.files[repository.publish(SHOP)]
    tampered = place(home / PLACES[0])
    with pytest.raises(DownloadFailed, match="pin says 0000"):
        maven.fetch(SHOP, sha256="0" * 64)
    assert left_in_cache(home) == []
    place(home / PLACES[-1], b"damaged")
    assert maven.fetch(SHOP, sha256=hashlib.sha256(data).hexdigest()).read_bytes() == data
    assert tampered.read_bytes() == b"local"


def test_offline_asks_nobody(repository, monkeypatch):
    repository.publish(SHOP)
    monkeypatch.setenv("JARLAB_OFFLINE", "1")
    for call in (maven.fetch, maven.dependencies):
        with pytest.raises(DownloadFailed, match=r"JARLAB_OFFLINE.*by hand"):
            call(SHOP)
    assert repository.requests == []


def test_an_unknown_version_is_offered_the_nearest_without_the_password(repository, home, monkeypatch):
    monkeypatch.setenv("JARLAB_MAVEN_REPOSITORIES", repository.url.replace("//", "//me:secret@"))
    repository.list_versions("com/acme/shop", "10.0", "1.0-jre", "9.0")
    with pytest.raises(ArtifactNotFound, match=r"1\.0-jre.* The newest is 10\.0\.") as caught:
        maven.fetch(SHOP)
    assert "secret" not in str(caught.value)
    assert left_in_cache(home) == []


def test_an_equal_version_is_offered_alone_and_a_date_is_not_the_newest(repository):
    repository.list_versions("com/acme/shop", "1.4", "1.5.0", "1.6", "20040117.000000")
    with pytest.raises(ArtifactNotFound, match=r"mean version 1\.5\.0\? The newest is 1\.6\."):
        maven.fetch("com.acme:shop:1.5")


def test_a_pom_alone_is_no_jar(repository):
    repository.publish(SHOP, packaging="pom")
    with pytest.raises(ArtifactNotFound, match="only a POM"):
        maven.fetch(SHOP)


def test_a_download_reports_progress_and_can_be_cancelled(repository, home, monkeypatch):
    size = len(repository.files[repository.publish(SHOP)])
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    cancel, reports = threading.Event(), []

    def report(*state):
        reports.append(state)
        cancel.set()

    with progress.watched(report, cancel), pytest.raises(Cancelled):
        maven.fetch(SHOP)
    assert reports == [("Downloading shop-1.0.jar", 1 << 16, size)]
    assert left_in_cache(home) == []


def test_an_oversized_download_is_stopped(repository, home, monkeypatch):
    repository.publish(SHOP)
    monkeypatch.setenv("JARLAB_MAX_TOTAL_SIZE", "100k")
    with pytest.raises(LimitExceeded, match="JARLAB_MAX_TOTAL_SIZE"):
        maven.fetch(SHOP)
    assert left_in_cache(home) == []


def test_what_a_killed_process_left_is_swept_up_later(repository, home):
    repository.publish(SHOP)
    abandoned, running = (place(home / f"jarlab/cache/downloads/.part-{name}/x.jar") for name in "ab")
    os.utime(abandoned.parent, (0, 0))
    maven.fetch(SHOP)
    assert (abandoned.parent.exists(), running.exists()) == (False, True)


def test_central_can_be_listed_by_name(monkeypatch):
    monkeypatch.setenv("JARLAB_MAVEN_REPOSITORIES", "https://repo.example/, central")
    assert repositories.addresses() == ["https://repo.example", jgo.MAVEN_CENTRAL_URL]


def test_a_cache_that_cannot_be_written(repository, home):
    repository.publish(SHOP)
    place(home / "jarlab")
    with pytest.raises(WriteFailed, match="JARLAB_HOME"):
        maven.fetch(SHOP)


def test_two_processes_fetch_at_once(repository, home):
    path = repository.publish(SHOP)
    data, both_half_way = repository.files[path], threading.Barrier(2, timeout=60)

    def in_step(handler):
        handler.send(data[:100_000], length=len(data))
        both_half_way.wait()
        handler.wfile.write(data[100_000:])

    repository.files[path] = in_step
    command = [sys.executable, "-c", f"from jarlab import maven; maven.fetch({SHOP!r})"]
    assert [process.wait() for process in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert [file.read_bytes() for file in (home / "jarlab").rglob("*") if file.is_file()] == [data]


def test_coordinates_open_as_a_workspace(repository):
    declared = "<groupId>com.acme</groupId><artifactId>money</artifactId><version>2</version>"
    repository.publish("com.acme:money:2")
    repository.publish(SHOP, f"<dependencies><dependency>{declared}</dependency></dependencies>")
    with jarlab.open(SHOP, libs="maven") as workspace:
        assert workspace.read("name.txt").startswith(SHOP.encode())
        assert [library.label for library in workspace.snapshot.classpath.libs] == ["money-2.jar"]
