def test_a_history_pages_through_edits_of_any_size_in_order(table):
    milya = table.character(table.player, "Milya")
    tom = table.character(table.other, "Tom")
    for dots in (1, 2, 3):
        many = {f"Lore {number}": dots for number in range(20)}
        table.player.patch(f"characters/{milya}/", {"sheet": {"abilities": many}})
        table.gm.patch(f"characters/{milya}/", {"gm_notes": f"Doomed {dots}"})
        table.other.patch(f"characters/{tom}/", {"sheet": {"faith": dots}})
    table.player.post(f"characters/{milya}/rolls/", {"traits": ["Wits"]})
    for person, count in ((table.gm, 7), (table.other, 4)):
        about = [each["id"] for each in table.events(person, f"character={milya}")]
        paged, url = [], f"{table.path}events/?character={milya}&changed=true&limit=2"
        while url:
            page = person.get(url)
            paged += [each["id"] for each in page["results"]]
            url = page["next"]
        assert (paged, len(paged)) == (about[1:], count)
