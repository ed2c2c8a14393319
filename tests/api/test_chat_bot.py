import os
import subprocess
import sys

from tests.config.hosting.faults.load import wait_until


def test_the_bot_rolls_when_asked_tells_a_refusal_and_ends_with_its_token(table, server, root):
    milya = table.character(table.player, "Milya", {"attributes": {"dexterity": 3}})
    command = [sys.executable, root / "examples/chat_bot.py", server.url, milya]
    env = {**os.environ, "TENFOLD_TOKEN": table.player.token, "NO_PROXY": "127.0.0.1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=env, **pipes) as bot:
        try:
            assert bot.stdout.readline() == "Listening.\n"
            for text in ("Hello", "!roll dex 7", "!roll 5d1O"):
                table.other.post(f"{table.path}chat/", {"text": text})
            wait_until(lambda: len(table.events(table.gm)) == 6)
            refusal, rolled, _ = (e for e in table.events(table.gm) if e["actor"] == "Pia")
            (roll,) = rolled["data"]["rolls"]
            assert (roll["character"], roll["dice"], roll["against"]) == (milya, 3, "difficulty 7")
            assert "“O”" in refusal["text"]

            table.player.submit(f"/account/tokens/{table.player.user.tokens.get().id}/revoke/")
            assert bot.stdout.readline() == "That token is not valid.\n"
        finally:
            bot.kill()
