"""A push service on the loopback address, and the devices behind it.

It reads a push by RFC 8291 and RFC 8292, with none of the libraries that wrote it.
"""

import json
import os
import re
import time
from contextlib import contextmanager

from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode as decoded
from django.utils.http import urlsafe_base64_encode as encoded

from tests.notify.receivers import receiving

SITE = "https://table.example"


def point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class Device:
    def __init__(self, endpoint):
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.public = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.form = {
            "endpoint": endpoint,
            "p256dh": encoded(self.public),
            "auth": encoded(self.auth),
        }

    def decrypt(self, body):
        salt, sender, record = body[:16], body[21:86], body[86:]
        assert body[20] == len(sender)
        assert len(record) <= int.from_bytes(body[16:20])
        shared = self.key.exchange(ec.ECDH(), point(sender))
        info = b"WebPush: info\0" + self.public + sender
        secret = HKDF(SHA256(), 32, self.auth, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return json.loads(padded[:-1])


class PushService:
    def __init__(self, receiver):
        self.receiver, self.origin = receiver, f"http://127.0.0.1:{receiver.server_port}"

    def device(self):
        return Device(f"{self.origin}/push/{os.urandom(8).hex()}")

    def subscribe(self, browser):
        """Switch pushes on with the key that the page offers, as a browser does."""
        device = self.device()
        page = browser.get("/account/notifications/").text
        device.server_key = re.search(r'data-key="([\w-]+)"', page)[1]
        assert browser.post("/account/push/on/", device.form).status_code == 303
        return device

    def calls_to(self, device):
        endpoint = device.form["endpoint"]
        return [call for call in self.receiver.calls if self.origin + call.path == endpoint]

    def messages(self, device):
        for call in self.calls_to(device):
            assert len(call.body) <= 4096
            assert call.headers["Content-Encoding"] == "aes128gcm"
            assert int(call.headers["TTL"]) > 0
            self.check_signature(call.headers["Authorization"], device.server_key)
        return [device.decrypt(call.body) for call in self.calls_to(device)]

    def texts(self, device):
        return [each["body"] for each in self.messages(device)]

    def check_signature(self, header, server_key):
        token, key = re.fullmatch(r"vapid t=([\w.-]+), ?k=([\w-]+)", header).groups()
        assert key == server_key
        head, claims, signature = token.split(".")
        halves = (int.from_bytes(decoded(signature)[at : at + 32]) for at in (0, 32))
        signed = f"{head}.{claims}".encode()
        point(decoded(key)).verify(utils.encode_dss_signature(*halves), signed, ec.ECDSA(SHA256()))
        assert json.loads(decoded(head))["alg"] == "ES256"
        claims = json.loads(decoded(claims))
        assert (claims["aud"], claims["sub"]) == (self.origin, SITE)
        assert 0 < claims["exp"] - time.time() < 24 * 60 * 60


@contextmanager
def push_service(settings):
    settings.PUBLIC_URL = SITE
    with receiving(settings) as receiver:
        yield PushService(receiver)
