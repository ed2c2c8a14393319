def test_a_page_that_a_former_player_would_read_again_is_not_called_the_gms_alone(table, write):
    clue = write("Clue", shown_to=[table.player.id])
    assert "GM and Pia" in table.gm.page(f"/{clue}")
    table.gm.delete(f"{table.path}members/{table.player.id}/")
    assert "GM and 1 former player" in table.gm.page(f"/{clue}")
