from django.apps import AppConfig


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from campaigns import registry
        from characters import inbox, pictures
        from characters.procedures import driver, effects
        from characters.procedures.loading import runs_seen
        from characters.rolls import history, typed
        from characters.rolls.selectors import RollView, attached_rolls
        from characters.selectors import characters_seen, hidden_among, visible_characters
        from characters.sheets import claims
        from characters.sheets.services import pass_to_the_gm
        from characters.views.calls import asking_panel, calls_panel
        from characters.views.cast import party_panel
        from characters.views.effects import harm_panel
        from characters.views.typed_rolls import box_panel

        rolls = registry.Attachment(attached_rolls, RollView, "characters/rolls/roll.html")
        registry.attachments["rolls"] = rolls
        registry.tabs.append(registry.Tab(20, "Characters", "cast"))
        registry.panels["table"].append(registry.Panel(20, "characters/party.html", party_panel))
        registry.panels["table"].append(
            registry.Panel(5, "characters/procedures/open.html", calls_panel)
        )
        harm = registry.Panel(6, "characters/effects/harm.html", harm_panel)
        registry.panels["table"].append(harm)
        registry.panels["banner"].append(registry.Panel(5, "characters/procedures/banner.html"))
        registry.panels["sheet"].append(
            registry.Panel(5, "characters/procedures/from_sheet.html", asking_panel)
        )
        registry.inbox += [inbox.moves_due, inbox.rolls_due, inbox.purchases_due]
        registry.panels["talk"].append(registry.Panel(10, "characters/rolls/box.html", box_panel))
        registry.seen_by_players += [characters_seen, runs_seen]
        registry.after_undo += [claims.keep_notes_private, driver.after_undo]
        registry.after_leaving.append(pass_to_the_gm)
        registry.origins.append(history.makings_of_rolls_in)
        registry.sequels += [history.sequels_of_rolls_made_by, effects.rest_of_cards]
        registry.speakers.append(visible_characters)
        registry.hidden_among.append(hidden_among)
        registry.typed_rolls.append(registry.TypedRolls(typed.roll_from_a_box, typed.roll_inline))
        registry.picture_holders.append(pictures.portraits_seen)
        registry.picture_texts.append(pictures.notes_read)
        registry.before_picture_deletion.append(pictures.forget_portraits)
