def test_the_gm_talks_as_an_npc_or_under_a_passing_name(table):
    ferryman = table.character(table.gm, "Ferryman", npc=True)
    said = table.gm.post(f"{table.path}chat/", {"text": "No.", "character": ferryman})
    assert (said["text"], said["speaker"], said["actor"]) == ("Ferryman: No.", "Ferryman", "Greta")
    table.gm.submit(f"{table.url}say/", {"text": "*Never*.", "speaker": "ferryman"})
    table.gm.submit(f"{table.url}say/", {"text": "/as A passing child: Why?"})
    about = table.events(table.player, f"kind=chat&character={ferryman}")
    assert [each["text"] for each in about] == ["Ferryman: *Never*.", "Ferryman: No."]
    assert table.log(table.player).endswith("A passing child: Why?")
    assert "<em>Never</em>" in table.player.page(table.url)


def test_a_hidden_npc_lends_its_name_to_a_whisper_and_nothing_else(table):
    spy = table.character(table.gm, "Spy", npc=True, hidden=True)
    table.gm.post(f"{table.path}chat/", {"text": "Psst.", "character": spy}, status=409)
    table.gm.post(f"{table.path}chat/", {"text": "Back soon.", "speaker": "spy"}, status=409)
    whisper = {"text": "Psst.", "speaker": "Spy", "whisper_to": table.player.id}
    table.gm.post(f"{table.path}chat/", whisper)
    assert (table.log(table.player), table.log(table.other)) == ("Spy: To Pia: Psst.", "")
    assert table.events(table.player, f"character={spy}") == []


def test_a_player_talks_only_as_their_own_character(table):
    chat = f"{table.path}chat/"
    mila, tom = table.character(table.player, "Mila"), table.character(table.other, "Tom")
    assert table.player.post(chat, {"text": "Hi.", "character": mila})["speaker"] == "Mila"
    table.player.post(chat, {"text": "Hi.", "character": tom}, status=403)
    table.player.post(chat, {"text": "Hi.", "speaker": "Greta"}, status=403)


def test_a_whisper_under_another_name_stays_a_whisper(table):
    for text in ("/as Ghost: Boo.", "Boo."):
        form = {"text": text, "speaker": "Ghost", "whisper_to": table.player.id}
        table.gm.submit(f"{table.url}say/", form)
    table.gm.submit(f"{table.url}say/", {"text": "/w Pia Boo.", "speaker": "Ghost"})
    table.gm.submit(f"{table.url}say/", {"text": "/as Ghost: /w Pia Boo."}, status=400)
    assert (table.log(table.player).count("Ghost"), table.log(table.other)) == (3, "")
