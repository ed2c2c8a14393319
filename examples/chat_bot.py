"""Follows a campaign, and answers "!roll dex + melee 7" in its chat by rolling for a character.

    TENFOLD_TOKEN=tenfold_… python examples/chat_bot.py http://127.0.0.1:8000 CHARACTER_ID

It needs httpx. The token is that of the character's player, or of a GM.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

import httpx

COMMAND = "!roll "


def events(api: httpx.Client, campaign: str) -> Iterator[dict[str, Any]]:
    """Each new event, once and in order, across lost connections."""
    resume: dict[str, str] = {}
    while True:
        try:
            with api.stream("GET", f"campaigns/{campaign}/stream/", headers=resume) as stream:
                if stream.is_client_error:
                    sys.exit(json.loads(stream.read())["detail"])
                print("Listening.", flush=True)
                for line in stream.iter_lines():
                    if line.startswith("data:"):
                        event = json.loads(line.removeprefix("data:"))
                        resume = {"Last-Event-ID": event["id"]}
                        yield event
        except httpx.TransportError:
            pass
        time.sleep(1)


def main(server: str, character: str) -> None:
    signed = {"Authorization": f"Bearer {os.environ['TENFOLD_TOKEN']}"}
    # The stream has a heartbeat every 15 seconds, so a longer silence is a lost connection.
    api = httpx.Client(base_url=f"{server}/api/v1/", headers=signed, timeout=40)
    campaign = api.get(f"characters/{character}/").raise_for_status().json()["campaign"]
    for event in events(api, campaign):
        if event["kind"] == "chat" and event["text"].startswith(COMMAND):
            roll = {"text": event["text"].removeprefix(COMMAND), "character": character}
            # With the event as its key, a second copy of the bot can't roll twice.
            idempotent = {"Idempotency-Key": event["id"]}
            answer = api.post(f"campaigns/{campaign}/rolls/typed/", json=roll, headers=idempotent)
            if answer.is_client_error:
                refusal = {"text": answer.json()["detail"]}
                api.post(f"campaigns/{campaign}/chat/", json=refusal, headers=idempotent)


if __name__ == "__main__":
    main(*sys.argv[1:])
