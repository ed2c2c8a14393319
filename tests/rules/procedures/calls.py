"""A procedure played as its service would play it: stored as JSON between moves."""

from dataclasses import replace
from itertools import count

from rules.procedures.protocol import GameState
from rules.values.model import parse
from rules.visibility import Permissions
from tests.rules.dice.scripted import scripted

GM, SPECTATOR = Permissions(gm=True), Permissions()
ANN, BOB = Permissions(plays=frozenset({"ann"})), Permissions(plays=frozenset({"bob"}))


class Run:
    def __init__(self, procedure, house, cast, perms=GM, **opening):
        self.procedure, self.house, self.lines = procedure, house, []
        self.cast = {who.id: who for who in cast}
        self.tokens = (f"t{number}" for number in count())
        opening = parse(procedure.opening, opening)
        self.keep(procedure.start(opening, self.cast, house, perms, scripted(), next(self.tokens)))

    @property
    def game(self):
        return GameState(self.state, self.cast, self.house, next(self.tokens))

    @property
    def over(self):
        return self.procedure.over(self.state)

    @property
    def waiting(self):
        return [wait.character for wait in self.procedure.waiting(self.game)]

    def keep(self, result):
        self.state = self.procedure.state.model_validate(result.state.stored())
        self.lines += result.lines
        for who, sheet in result.sheets.items():
            self.cast[who] = replace(self.cast[who], sheet=sheet)
        return result

    def play(self, perms, action, server="", **fields):
        move = next(move for move in self.procedure.moves if move.name == action)
        assert perms.gm or not move.gm_only
        dice = scripted(server) if isinstance(server, str) else server
        return self.keep(self.procedure.play(self.game, perms, parse(move, fields), dice))

    def view(self, perms):
        return self.procedure.view(self.game, perms)

    def offers(self, perms):
        return self.view(perms).all_offers()

    def labels(self, perms):
        return [offer.label for offer in self.offers(perms)]

    def tap(self, perms, label, server="", /, **typed):
        offer = next(offer for offer in self.offers(perms) if offer.label == label)
        assert set(typed) <= set(offer.asks)
        return self.play(perms, offer.action, server, **(offer.fields | typed))

    def delete(self, character):
        del self.cast[character]
        self.keep(self.procedure.sync_cast(self.game, scripted()))

    def sheet(self, character="ann"):
        return self.cast[character].sheet

    def roll(self, character="ann"):
        return [line.roll for line in self.lines if line.roll and line.about == character][-1]

    def public_lines(self):
        hidden = {who.id for who in self.cast.values() if who.hidden}
        return [
            line for line in self.lines if not (line.gm_only or hidden & {line.about, *line.naming})
        ]
