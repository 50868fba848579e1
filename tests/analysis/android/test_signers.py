import re
import shutil

import pytest
from asn1crypto import cms

from tests.support.android import entries_of, rows
from tests.support.downloads import API_DEMOS, APPIUM_SETTINGS, apk
from tests.support.programs import jdk_tool, make_jar, require, run
from tests.support.tools import call


def apksigner(*arguments):
    return run(require("apksigner", "Android's build tools (Debian: apksigner)"), *arguments)


@pytest.fixture(scope="module")
def signed(shop_apk, tmp_path_factory):
    """With v1, v2 and v3, and the digest that keytool gives for the certificate."""
    folder = tmp_path_factory.mktemp("signed")
    store = ("-keystore", folder / "keys.p12", "-storepass", "password")
    run(jdk_tool("keytool"), "-genkeypair", *store, "-alias", "a", "-keyalg", "RSA", "-dname", "CN=Acme Shop")
    digest = re.search(
        r"SHA-256\): (\S+)", run(jdk_tool("keytool"), "-J-Duser.language=en", "-list", *store)
    )[1]
    path = shutil.copy(shop_apk, folder / "signed.apk")
    apksigner("sign", "--ks", folder / "keys.p12", "--ks-pass", "pass:password", path)
    return path, digest.replace(":", "").lower()


def test_each_scheme_names_the_certificate(opened, signed):
    path, digest = signed
    assert rows(opened(path), "signers", "scheme", "subject", "sha256") == [
        (scheme, "Common Name: Acme Shop", digest) for scheme in ("v1", "v2", "v3")
    ]
    [signer] = call("get_manifest", kind="signers")["signers"]
    assert (signer["schemes"], signer["sha256"], signer["verified"]) == (["v1", "v2", "v3"], digest, False)


@pytest.mark.parametrize("package", [API_DEMOS, APPIUM_SETTINGS])
def test_real_apps_equal_apksigner(opened, package):
    printed = apksigner("verify", "--print-certs", apk(package))
    digests = tuple(
        re.search(rf"certificate {name} digest: (\w+)", printed)[1] for name in ("SHA-256", "SHA-1")
    )
    assert set(rows(opened(apk(package)), "signers", "sha256", "sha1")) == {digests}


def test_a_certificate_that_was_only_added_to_the_bag_is_no_signer(opened, signed, tmp_path):
    path, digest = signed
    entries = entries_of(path)
    signature = cms.ContentInfo.load(entries["META-INF/A.RSA"])
    stranger = cms.ContentInfo.load(entries_of(apk(API_DEMOS))["META-INF/CERT.RSA"])["content"][
        "certificates"
    ][0]
    signature["content"]["certificates"] = [stranger, signature["content"]["certificates"][0]]
    ws = opened(make_jar(tmp_path / "a.apk", entries | {"META-INF/A.RSA": signature.dump()}))
    assert rows(ws, "signers", "scheme", "sha256") == [("v1", digest)]


def test_a_broken_signature_is_a_problem_and_the_others_are_read(opened, signed, tmp_path):
    data = bytearray(signed[0].read_bytes())
    v2 = data.index(bytes.fromhex("1a870971"))
    data[v2 + 4 : v2 + 8] = b"\xff" * 4
    (tmp_path / "a.apk").write_bytes(data)
    ws = opened(tmp_path / "a.apk")
    assert list(ws.problems.entry) == ["APK Signing Block (v2)"]
    assert list(ws.signers.scheme) == ["v1", "v3"]


def test_the_overview_tells_of_a_signature_that_is_no_entry():
    assert "Signature schemes (not verified): v2\n" in call("jar_overview", jar=str(apk(APPIUM_SETTINGS)))
