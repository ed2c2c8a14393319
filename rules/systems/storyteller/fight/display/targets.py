"""An attack's odds against one target, from what the viewer may know."""

from rules.dice.rolls import Preview, TargetOdds
from rules.systems.storyteller.fight.display.shapes import LadderTarget
from rules.systems.storyteller.fight.reader import FightReader
from rules.systems.storyteller.fight.state import Step
from rules.systems.storyteller.gear import Weapon
from rules.systems.storyteller.rolls.attack_odds import AttackOdds, Blow, attack_odds
from rules.systems.storyteller.rolls.pools import damage_pool, soak_pool
from rules.visibility import Permissions


def armed(reader: FightReader, character: str, step: Step) -> bool:
    points = reader.sheet(character).willpower.temporary
    return points > 0 and step in reader.armed(character)


class Swing:
    """One attack as it is about to be rolled."""

    def __init__(
        self,
        reader: FightReader,
        perms: Permissions,
        actor: str,
        weapon: Weapon,
        roll: Preview,
        *,
        difficulty: int | None = None,
        willpower: bool = False,
    ) -> None:
        self.reader, self.perms, self.weapon, self.roll = reader, perms, weapon, roll
        self.difficulty = difficulty or weapon.difficulty
        self.willpower = willpower or armed(reader, actor, "attack")
        self.damage = damage_pool(reader.sheet(actor), weapon)
        self.damage_willpower = armed(reader, actor, "damage")

    def _odds(self, target: str) -> tuple[AttackOdds, str]:
        """With their best defence, and its name unless their standing order is to make none."""
        reader = self.reader
        sheet, guards = reader.sheet(target), reader.guards(target, self.weapon)
        blow = Blow.of(
            self.difficulty,
            attack=self.roll.pool,
            defence=guards[0].pool if guards else (),
            damage=self.damage,
            soak=soak_pool(sheet, self.weapon.kind),
            wounds_left=max(1, sheet.wound_levels - sheet.wounds),
            attack_willpower=self.willpower,
            damage_willpower=self.damage_willpower,
            defence_willpower=armed(reader, target, "defence"),
            soak_willpower=armed(reader, target, "soak"),
            house=reader.house,
        )
        defends = guards and reader.orders(target).defence != "never"
        return attack_odds(blow), guards[0].way if defends else ""

    def listed(self, target: LadderTarget) -> LadderTarget:
        if not self.perms.reads(self.reader.cast[target.id]):
            return target.but(hit=self.roll.success)
        odds, _ = self._odds(target.id)
        return target.but(
            hit=odds.undefended.hit,
            hit_if_defended=odds.defended.hit if odds.defended else None,
            wounds=odds.undefended.wounds,
            drop=odds.undefended.drop,
        )

    def at(self, target: str | None) -> Preview:
        if target is None:
            return self.roll
        who = self.reader.cast[target]
        shown = TargetOdds(id=target, name=who.name, hit=self.roll.success)
        if self.perms.reads(who):
            odds, defence = self._odds(target)
            real = odds.defended if defence and odds.defended else odds.undefended
            shown = shown.but(defence=defence, lands=real.hit, wounds=real.wounds, down=real.drop)
        return self.roll.but(target=shown)
