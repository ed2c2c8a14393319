"""A procedure played as its service would play it: stored as JSON between moves."""

from dataclasses import replace
from itertools import count

from rules.procedures.protocol import Seat, Table
from rules.values.model import parse
from tests.rules.dice.scripted import scripted

GM, SPECTATOR = Seat(gm=True), Seat()
ANN, BOB = Seat(plays=frozenset({"ann"})), Seat(plays=frozenset({"bob"}))


class Sitting:
    def __init__(self, procedure, house, cast, seat=GM, **opening):
        self.procedure, self.house, self.lines = procedure, house, []
        self.cast = {who.id: who for who in cast}
        self.tokens = (f"t{number}" for number in count())
        opening = parse(procedure.opening, opening)
        self.keep(procedure.start(opening, self.cast, house, seat, scripted(), next(self.tokens)))

    @property
    def table(self):
        return Table(self.state, self.cast, self.house, next(self.tokens))

    @property
    def over(self):
        return self.procedure.over(self.state)

    @property
    def waiting(self):
        return [wait.character for wait in self.procedure.waiting(self.table)]

    def keep(self, played):
        self.state = self.procedure.state.model_validate(played.state.stored())
        self.lines += played.lines
        for who, sheet in played.sheets.items():
            self.cast[who] = replace(self.cast[who], sheet=sheet)
        return played

    def play(self, seat, action, server="", **fields):
        move = next(move for move in self.procedure.moves if move.name == action)
        assert seat.gm or not move.gm_only
        dice = scripted(server) if isinstance(server, str) else server
        return self.keep(self.procedure.play(self.table, seat, parse(move, fields), dice))

    def view(self, seat):
        return self.procedure.view(self.table, seat)

    def offers(self, seat):
        return self.view(seat).all_offers()

    def labels(self, seat):
        return [offer.label for offer in self.offers(seat)]

    def tap(self, seat, label, server="", /, **typed):
        offer = next(offer for offer in self.offers(seat) if offer.label == label)
        assert set(typed) <= set(offer.asks)
        return self.play(seat, offer.action, server, **(offer.fields | typed))

    def delete(self, character):
        del self.cast[character]
        self.keep(self.procedure.settle(self.table, scripted()))

    def sheet(self, character="ann"):
        return self.cast[character].sheet

    def roll(self, character="ann"):
        return [line.roll for line in self.lines if line.roll and line.about == character][-1]

    def public_lines(self):
        hidden = {who.id for who in self.cast.values() if who.hidden}
        return [
            line for line in self.lines if not (line.gm_only or hidden & {line.about, *line.naming})
        ]
