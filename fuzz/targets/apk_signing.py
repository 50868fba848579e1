"""The APK Signing Block and a jar's PKCS #7 signature, each without the APK around it."""

import struct

from jarlab.formats.android.signing import block_signers, jar_signers, scheme_blocks
from jarlab.formats.containers.blob import MemoryBlob
from jarlab.formats.containers.zip import Zip
from jarlab.formats.containers.zipdirectory import Extent


def seeds():
    from tests.support.android import entries_of
    from tests.support.downloads import API_DEMOS, APPIUM_SETTINGS, apk

    whole = apk(APPIUM_SETTINGS).read_bytes()
    [block] = _blocks(whole[: whole.rindex(b"APK Sig Block 42") + 16]).values()
    pair = struct.pack("<QI", len(block) + 4, 0x7109871A) + block
    size = struct.pack("<Q", len(pair) + 24)
    return [size + pair + size + b"APK Sig Block 42", entries_of(apk(API_DEMOS))["META-INF/CERT.RSA"]]


def run(data):
    signers = [one for block in _blocks(data).values() for one in block_signers(block)] or jar_signers(data)
    "".join(text for signer in signers for text in signer).encode()


def _blocks(data):
    return scheme_blocks(Zip(MemoryBlob(data), Extent(len(data), 0, 0), "app.apk"))
