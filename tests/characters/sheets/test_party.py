from selectolax.lexbor import LexborHTMLParser


def words(person, url, selector):
    parts = LexborHTMLParser(person.page(url)).css(selector)
    return [" ".join(each.text().split()) for each in parts]


def test_the_table_says_who_plays_whom_but_for_a_hidden_character(table):
    milya = table.character(table.player, "Milya")
    double = table.character(table.gm, "Double", owner=table.other.id, hidden=True)

    def plays(person):
        people = person.get(f"{table.path}table/")["people"]
        return {each["name"]: each["plays"] for each in people if each["plays"]}

    assert plays(table.spectator) == {"Pia": [milya]}
    assert plays(table.gm) == {"Pia": [milya], "Otto": [double]}
    assert words(table.spectator, table.url, f"#glance-{milya} .member bdi") == ["Pia"]
    assert words(table.spectator, table.url, ".members bdi") == ["Greta", "Otto", "Sam"]


def test_the_party_has_met_the_npcs_in_sight(table):
    table.character(table.gm, "Ferryman", npc=True, hidden=False)
    spy = table.character(table.gm, "Spy", npc=True, hidden=True)
    for person in (table.gm, table.player):
        assert words(person, table.url, "#met a") == ["Ferryman"]
    table.gm.patch(f"characters/{spy}/", {"hidden": False})
    met = table.player.get(f"{table.path}table/")["met"]
    assert [(each["name"], "sheet" in each) for each in met] == [
        ("Spy", False),
        ("Ferryman", False),
    ]


def test_the_gm_rests_and_heals_the_party_by_the_levels_named_and_one_undo_takes_it_back(table):
    party = [table.character(table.player, f"Hero {n}", {"wounds": n}) for n in (0, 1, 7)]
    orc = table.character(table.gm, "Orc", {"wounds": 3}, npc=True)

    def wounds():
        return [table.gm.get(f"characters/{each}/")["sheet"]["wounds"] for each in (*party, orc)]

    assert words(table.gm, table.url, "#party form:has([name=levels]) button") != []
    table.player.post(f"characters/{party[2]}/actions/rest/", {"levels": 2}, status=403)
    table.gm.submit(f"{table.url}party/rest/", {"levels": 2})
    assert wounds() == [0, 0, 5, 3]
    assert "Hero 1 rests and heals 1 Wound Level: unhurt." in table.log(table.other)
    table.undo()
    assert wounds() == [0, 1, 7, 3]
