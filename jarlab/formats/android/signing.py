"""The certificates that an APK's signatures name. They are read, and nothing is verified."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from jarlab import settings
from jarlab.formats.android.model import BadResource
from jarlab.formats.containers.zip import Zip

_MAGIC = b"APK Sig Block 42"
_FOOTER_SIZE = 8 + len(_MAGIC)
_SCHEMES = {0x7109871A: "v2", 0xF05368C0: "v3", 0x1B93AD61: "v3.1"}


class Certificate(NamedTuple):
    subject: str
    issuer: str
    not_before: str
    not_after: str
    sha256: str
    sha1: str


def scheme_blocks(archive: Zip) -> dict[str, bytes]:
    """By scheme, from the APK Signing Block, which stands right before the central directory."""
    end = archive.extent.start
    footer = archive.blob.read(end - _FOOTER_SIZE, _FOOTER_SIZE)
    if footer[8:] != _MAGIC:
        return {}
    size = int.from_bytes(footer[:8], "little")
    if not _FOOTER_SIZE <= size <= end - 8 or archive.blob.read(end - size - 8, 8) != footer[:8]:
        raise BadResource("The two sizes of the APK Signing Block differ.")
    settings.ENTRY_SIZE.check(size, "The APK Signing Block")
    pairs, at = archive.blob.read(end - size, size - _FOOTER_SIZE), 0
    blocks: dict[str, bytes] = {}
    while at + 12 <= len(pairs):
        length, key = struct.unpack_from("<QI", pairs, at)
        # Android takes the first block of a scheme, so a later one is a decoy.
        if key in _SCHEMES and _SCHEMES[key] not in blocks:
            blocks[_SCHEMES[key]] = pairs[at + 12 : at + 8 + length]
        at += 8 + length
    return blocks


def block_signers(block: bytes) -> list[Certificate]:
    """A signer starts with its signed data; that has digests, then certificates, the signer's own first."""
    found = []
    signers, _ = _prefixed(block)
    while signers:
        signer, signers = _prefixed(signers)
        _, after_digests = _prefixed(_prefixed(signer)[0])
        found.append(_certificate(bytes(_prefixed(_prefixed(after_digests)[0])[0])))
    return found


def jar_signers(pkcs7: bytes) -> list[Certificate]:
    """Only the certificates that a SignerInfo names: anyone can add others to the bag."""
    from asn1crypto import cms

    found = []
    with _asn1():
        signed = cms.ContentInfo.load(pkcs7)["content"]
        bag = [one.chosen for one in signed["certificates"] if one.name == "certificate"]
        for signer in signed["signer_infos"]:
            name = signer["sid"].chosen
            if signer["sid"].name == "subject_key_identifier":
                fitting = [one for one in bag if one.key_identifier == name.native]
            else:
                numbered = [one for one in bag if one.serial_number == name["serial_number"].native]
                fitting = [one for one in numbered if one.issuer.native == name["issuer"].native] or [
                    one for one in numbered if one.issuer == name["issuer"]
                ]
            if not fitting:
                raise BadResource("The signer's certificate is missing.")
            found.append(fitting[0].dump())
    return list(map(_certificate, found))


def _prefixed(data: bytes | memoryview) -> tuple[memoryview, memoryview]:
    """The part that starts with its length, and the rest."""
    end = 4 + int.from_bytes(data[:4], "little")
    if end > len(data):
        raise BadResource("A signer is cut off.")
    return memoryview(data)[4:end], memoryview(data)[end:]


def _certificate(der: bytes) -> Certificate:
    from asn1crypto import x509

    with _asn1():
        parsed = x509.Certificate.load(der)
        return Certificate(
            parsed.subject.human_friendly,
            parsed.issuer.human_friendly,
            parsed.not_valid_before.strftime("%Y-%m-%dT%H:%M:%SZ"),
            parsed.not_valid_after.strftime("%Y-%m-%dT%H:%M:%SZ"),
            hashlib.sha256(der).hexdigest(),
            hashlib.sha1(der, usedforsecurity=False).hexdigest(),
        )


@contextmanager
def _asn1() -> Iterator[None]:
    """asn1crypto parses on access, and has no error type of its own."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise BadResource(f"Its ASN.1 is malformed: {reason}.") from None
