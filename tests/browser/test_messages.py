def test_a_message_outlasts_the_updates_of_a_live_page(table, screen):
    template = f"{table.path}template/"
    table.gm.patch(template, {"labels": {"Stealth": "Obfuscate"}})
    desk = screen(table.gm, f"/{template}")
    desk.page.get_by_text("Ready-made sheets and files").click()
    desk.tap("Use it : Vampires")
    desk.sees("a trait so named: Obfuscate")
    table.gm.patch(template, {"fields": {"haven": {"name": "Haven"}}})
    desk.sees("Haven")
    desk.sees("a trait so named: Obfuscate")
