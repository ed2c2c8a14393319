import json

from playwright.sync_api import expect

from tests.transfer.sheets import actors


def test_a_gm_settles_a_partys_doubts_in_the_preview(table, screen):
    table.character(table.other, "Cy")
    gm = screen(table.gm, f"{table.url}characters/import/")
    page = gm.page
    pasted = page.get_by_label("Paste a sheet")
    pasted.fill("Name,Player,Wits,Blood Pool\nAnn,Pia,3,8/10\nBo,,2,3/10\nCy,,1,\nDi,,1,")
    gm.sees("2 things not understood")

    file = {"name": "ilse.json", "mimeType": "application/json"}
    page.get_by_label("Or a file").set_input_files(
        file | {"buffer": json.dumps(actors.pc()).encode()}
    )
    gm.sees("Ilse Marr")
    gm.tap("Clear the file")

    expect(page.get_by_label("Cy", exact=True)).not_to_be_checked()
    page.get_by_label("Di", exact=True).uncheck()
    bo = page.locator("#understood > ul > li", has=page.get_by_label("Bo", exact=True))
    bo.get_by_label("Hidden").check()
    meaning = page.get_by_label("What “Blood Pool” is")
    meaning.focus()
    meaning.select_option(label="A new track")
    gm.sees("Every sheet will gain")
    expect(meaning).to_be_focused()
    table.gm.post(f"{table.path}chat/", {"text": "A live update leaves the choices alone."})
    gm.check_access()
    gm.tap("Save 2 characters")
    expect(page.get_by_role("link", name="Bo").first).to_be_visible()

    made = {each["name"]: each for each in table.gm.get(f"{table.path}characters/")["results"]}
    assert sorted(made) == ["Ann", "Bo", "Cy"]
    assert (made["Ann"]["owner"], made["Ann"]["hidden"]) == (table.player.id, False)
    assert made["Bo"]["hidden"]
    assert made["Bo"]["sheet"]["tracks"] == {"blood-pool": {"current": 3, "max": 10}}
