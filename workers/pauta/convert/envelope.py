"""Signed envelopes (CAdES, `.p7m`). The signatures aren't verified."""

import binascii
import re

from pauta.convert.faults import fault

_SIGNED_DATA = re.compile(rb"\x30.{1,6}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07([\x02\x03])", re.DOTALL)
_BASE64 = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:-----BEGIN [A-Z0-9 ]+-----\s*)?(M[A-Za-z0-9+/]{23}[A-Za-z0-9+/=\s]*)")
_MAX_SIGNATURES = 32


def unwrap(data: bytes) -> bytes:
    """The document inside any number of DER or base64 envelopes. Other data comes back as it is."""
    for _ in range(_MAX_SIGNATURES):
        envelope = _envelope(data)
        if envelope is None:
            return data
        data = _content(envelope)
    raise fault("corrupt")


def _envelope(data: bytes) -> bytes | None:
    if _SIGNED_DATA.match(data):
        return data
    encoded = _BASE64.match(data)
    if not encoded or not _SIGNED_DATA.match(binascii.a2b_base64(encoded[1][:24])):
        return None
    try:
        return binascii.a2b_base64(encoded[1] + b"==")
    except binascii.Error:
        raise fault("truncated") from None


def _content(envelope: bytes) -> bytes:
    from asn1crypto import cms

    try:
        message = cms.ContentInfo.load(envelope)
        if message["content_type"].native != "signed_data":
            raise fault("password_protected")
        content = message["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, RecursionError) as error:
        raise fault("truncated" if "Insufficient data" in str(error) else "corrupt") from None
    if not isinstance(content, bytes):
        raise fault("detached_signature")
    return content
