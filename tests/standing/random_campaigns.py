"""A campaign played at random over the API, by people who also try what is refused.

    play = RandomPlay(table, seed)
    answer = play.move()

Each kind of request is a method that is marked with its route. What hasn't worked yet is likelier.
"""

import json
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from uuid import uuid4

from accounts.models import User
from campaigns.models import Campaign
from characters.models import LedgerEntry
from characters.procedures.loading import open_runs
from rules.systems.plain_call import call_of
from scenes.models import Plan
from tests.cast import Person
from tests.standing import areas
from tests.standing.chance import action_on, move_in
from tests.standing.routes import address
from transfer.archive.placeholders import placeholder

NAMES = ("Milya", "李明", "Zoë O’Hare", "=SUM(A1)", "<b>Tom</b>")
SKILLS = ("Melee", "Dodge", "Скрытность", "剣術", "🧰Repair")
SPELL = {"name": "Firebolt", "level": 3, "effect": "damage", "dice": 2}
OWN_WAYS = {
    "storyteller": {
        "skills": "abilities",
        "sheet": {
            "attributes": {"dexterity": 4, "strength": 3},
            "spellcasting": 3,
            "willpower": {"permanent": 5},
            "luck": {"permanent": 4},
            "spells": {"bolt": SPELL},
        },
        "roll": {"traits": ["Dexterity", "剣術"], "difficulty": 6},
        "call": {"traits": ["Dexterity"]},
        "terms": ({}, {"hidden_difficulty": True}),
        "bare": {"dice": 3},
        "troubles": ({"wounds": 6}, {"armour": {"name": "Plate", "soak": 4, "penalty": 1}}),
        "harm": {"wounds": 1},
    },
    "unknown": {
        "skills": "skills",
        "sheet": {"attributes": {"dexterity": 3, "strength": 3, "constitution": 4}},
        "roll": {"traits": ["Strength", "Скрытность"], "needed": 2},
        "call": {"traits": ["Wits"]},
        "terms": ({}, {"needed": 2, "hidden_difficulty": True}, {"opposing_dice": 2}),
        "bare": {"dice": 3},
        "troubles": [{"health": {"damage": lost, "down": True}} for lost in (6, 7, 7)],
        "harm": {"track": "health", "damage": 1},
    },
    "challenges": {
        "skills": "skills",
        "sheet": {"willpower": 9},
        "roll": {"traits": ["🧰Repair"], "difficulty": 5, "boost_dice": 1},
        "call": {"aim": "Climb", "difficulty": 6, "any_skill": True},
        "terms": (
            {"hidden_difficulty": True},
            {"secret": True},
            {"any_skill": False, "skill": "Melee", "specialisation": True},
        ),
        "bare": {"difficulty": 3},
        "troubles": ({"strains": {"ribs": {"label": "Broken ribs", "impairment": True}}},),
        "harm": {"label": "Bruised", "severity": 1},
    },
}


STORY = " ".join(f"Day {day}: rain on the road to 大理." for day in range(12))
ENDINGS = {"end", "close", "cancel", "flee", "leave", "withdraw", "excuse", "decline"}
GUESTS_ONLY = ("PATCH member", "DELETE member", "POST delete-me")
STARTS = ("POST encounters", "POST post-encounters", "POST start-prepared")
CROWD = 6
DEEDS = {}


@dataclass(frozen=True)
class Deed:
    ask: Callable
    """Gives who asks, the route's ids and the body."""
    weight: float = 1
    lasting: bool = False
    """No single undo takes it back."""
    needs: Callable = lambda system: True
    leads_to: tuple[str, ...] = ()

    def odds(self, route, untried):
        if route in untried:
            return 6 * max(1, self.weight)
        return 3 * max(1, self.weight) if untried.intersection(self.leads_to) else self.weight


def deed(route, weight=1, **details):
    def listed(method):
        DEEDS[route] = Deed(method, weight, **details)
        return method

    return listed


class NothingAtHand(Exception):
    pass


class RandomPlay:
    """It finds its way by places in lists, never by ids, so a copy can be played on in step.

    The table's own people keep their seats. Guests come, play, and go.
    """

    def __init__(self, table, seed, path=None, *, lasting=True):
        """`path` names a campaign that is already under way. Otherwise the table's gets a cast."""
        areas.modules()  # Importing them lists their deeds.
        self.table, self.gm, self.chance = table, table.gm, random.Random(seed)
        self.path = path or table.path
        self.id = self.path.split("/")[1]
        self.system, self.ways = table.campaign.system, OWN_WAYS[table.campaign.system_key]
        self.deeds = {
            route: each
            for route, each in DEEDS.items()
            if each.needs(self.system) and (lasting or not each.lasting)
        }
        self.done, self.guests, self.moves = Counter(), [], 0
        if path is None:
            for person in (table.player, table.other, table.gm):
                table.character(person, self.pick(NAMES), self.sheet(), npc=person is table.gm)

    def operations(self):
        """All that it can do in this system, with each action by itself."""
        system = self.system
        actions = {
            "POST act": system.actions,
            "POST party": [each for each in system.actions if each.party],
            "POST amend": system.amendments,
            "POST call_move": call_of(system).moves,
            "POST encounter_move": system.encounter.moves,
            "POST effect_move": system.effects.moves if system.effects else (),
        }
        named = {f"{route} {each.name}" for route in actions for each in actions[route]}
        return named | (self.deeds.keys() - actions.keys())

    def untried(self):
        return self.operations() - set(+self.done)

    def move(self):
        """Make one request that writes, and give its answer."""
        self.campaign = Campaign.objects.get(id=self.id)
        wanted = {" ".join(each.split()[:2]) for each in self.untried()}
        weights = [each.odds(name, wanted) for name, each in self.deeds.items()]
        while True:
            (route,) = self.chance.choices(list(self.deeds), weights)
            try:
                person, ids, body = self.deeds[route].ask(self)
                break
            except NothingAtHand:
                continue
        self.moves += 1
        method, name = route.split()
        url = address(f"api:{name}", {"campaign_id": self.id, **ids})
        data = body if isinstance(body, str | bytes) else json.dumps(body, default=str)
        answer = person.api.generic(method, url, data, "application/json")
        assert answer.status_code in (200, 201, 204, 400, 403, 404, 409), answer.content
        action = ids.get("action") or ids.get("amendment") or ""
        self.done[f"{route} {action}".strip()] += answer.status_code < 300
        return answer

    def pick(self, choices):
        if not (choices := list(choices or ())):
            raise NothingAtHand
        return self.chance.choice(choices)

    def often(self, odds=0.5):
        return self.chance.random() < odds

    def in_turn(self, route, actions):
        """Them all, the seldom made first and endings last; and those that were never made."""

        def place(action):
            made = self.done[f"{route} {action.name}"]
            if action.name in ENDINGS and makes_room:
                return False, False, 0
            rare = action.name in ENDINGS and self.often(0.95 if made else 0.6)
            if action.name == "spring" and not self.done[f"{route} notice"]:
                rare = True
            return rare, bool(made), self.chance.random() * made**0.5

        never = [each for each in actions if not self.done[f"{route} {each.name}"]]
        makes_room = route == "POST encounter_move" and not never and self.other_starts()
        return sorted(actions, key=place), [each for each in never if each.name not in ENDINGS]

    def seated(self):
        members = set(map(str, self.campaign.current_members().values_list("user", flat=True)))
        return [guest for guest in self.guests if guest.id in members]

    def players(self):
        return [self.table.player, self.table.other, *self.seated()]

    def person(self, user_id):
        """Whoever that is, or else the GM."""
        return next((each for each in self.players() if each.id == str(user_id)), self.gm)

    def characters(self, **only):
        only = {"deleted": False, "place": "cast", **only}
        return list(self.campaign.characters.filter(**only).order_by("created", "id"))

    def unless_crowded(self, cast, route):
        """A large cast only makes play slower."""
        if len(cast) >= CROWD and self.done[route]:
            raise NothingAtHand

    def someone(self):
        character = self.pick(self.characters())
        return self.person(character.player_id), {"character_id": character.id}

    def sheet(self):
        skills = {skill: self.chance.randint(1, 4) for skill in SKILLS}
        return {**self.ways["sheet"], self.ways["skills"]: skills}

    def prose(self):
        place = self.chance.randrange(len(STORY))
        return self.pick(("*Short.*", f"{STORY[:place]} {self.pick(NAMES)} {STORY[place:]}"))

    def secrecy(self, person):
        hides = {"hidden_difficulty": True} if person is self.gm and self.often() else {}
        return {"visibility": self.pick(("public", "public", "gm", "blind")), **hides}

    def lineup(self):
        foes = [{"name": self.pick(self.system.starters), "count": self.pick((1, 2))}]
        if self.often(0.3):
            foes.append({"name": f"Thing {self.chance.randint(1, 9)}", "stat_block": {}})
        return {"party": True, "foes": foes, "hidden": self.often()}

    def run(self, kind):
        return self.pick(open_runs(self.campaign, kind=kind, concealed=True)[-1:])

    def newest_events(self, count):
        """An import brings no seats and no webhooks, so their events differ in a copy."""
        events = self.campaign.events.exclude(kind__in=("member", "webhook"))
        return events.order_by("-number")[:count]

    # The campaign and its people

    @deed("PATCH campaign")
    def change_settings(self):
        rules = self.campaign.house.stored()
        switches = {name: not on for name, on in rules.items() if isinstance(on, bool)}
        shelves = self.system.catalogue.model_fields
        spells = {"spells": {"bolt": self.pick((SPELL, None))}} if "spells" in shelves else {}
        settings = {"house_rules": switches, "catalogue": spells, "name": self.pick(NAMES)}
        settings |= {f"shows_{tab}": self.pick((True, False)) for tab in ("scenes", "journal")}
        return self.gm, {}, settings | {"gm_notes": self.prose()}

    @deed("POST invites", lasting=True)
    def invite(self):
        return self.gm, {}, {"role": "player"}

    @deed("POST accept_invite", lasting=True, leads_to=GUESTS_ONLY)
    def join(self):
        invite = self.pick(self.campaign.invites.filter(revoked=False).order_by("created"))
        self.guests.append(Person(f"Guest {len(self.guests)}"))
        return self.guests[-1], {"code": invite.code}, {}

    @deed("DELETE invite", 0.3, lasting=True)
    def revoke(self):
        return self.gm, {"code": self.pick(self.campaign.invites.order_by("created")).code}, {}

    def acquainted(self):
        """A guest who has left a mark on the log, beyond joining."""
        acted = self.campaign.events.exclude(kind="member").values_list("actor", flat=True)
        actors = set(map(str, acted))
        return self.pick(guest for guest in self.seated() if guest.id in actors)

    @deed("PATCH member", 0.5, lasting=True)
    def change_role(self):
        role = self.pick(("player", "gm", "spectator"))
        return self.gm, {"user_id": self.acquainted().id}, {"role": role}

    @deed("DELETE member", 0.5, lasting=True)
    def leave(self):
        guest = self.acquainted()
        return self.pick((guest, self.gm)), {"user_id": guest.id}, {}

    @deed("POST delete-me", 0.5, lasting=True)
    def delete_account(self):
        seated = self.seated()
        left = [guest for guest in self.guests if guest not in seated]
        guest = self.pick(left) if self.often() else self.acquainted()
        if not User.objects.filter(id=guest.id).exists():
            raise NothingAtHand
        return guest, {}, {"confirm": guest.name}

    @deed("PATCH me", 0.3, lasting=True)
    def rename_account(self):
        guest = self.pick(self.seated())
        guest.name = f"{guest.name}é"
        return guest, {}, {"name": guest.name}

    @deed("POST hand-over", 0.3, lasting=True)
    def hand_over(self):
        """Only an import makes placeholders, so this one is made as it would."""
        gone = placeholder(self.campaign, uuid4(), "Ann")
        gone.save()
        return self.gm, {"stand_in_id": gone.id}, {"to": self.table.other.id}

    @deed("POST webhooks", 0.3, lasting=True)
    def add_webhook(self):
        return self.gm, {}, {"url": "https://bot.example/hook"}

    @deed("DELETE webhook", lasting=True)
    def remove_webhook(self):
        hook = self.pick(self.gm.get(f"{self.path}webhooks/")["results"])
        return self.gm, {"webhook_id": hook["id"]}, {}

    # The log

    @deed("POST chat")
    def chat(self):
        to = self.pick((None, self.pick(self.players()).id))
        return self.pick([self.gm, *self.players()]), {}, {"text": "Psst", "whisper_to": to}

    @deed("POST redact", 0.5)
    def redact(self):
        return self.gm, {"event_id": self.pick(self.newest_events(3)).id}, {}

    @deed("POST undo", 2, lasting=True)
    def undo(self):
        return self.gm, {"event_id": self.pick(self.newest_events(3)).id}, {}

    @deed("POST undo-events", lasting=True)
    def undo_or_redo_a_move(self):
        fight = self.gm.get(f"encounters/{self.run('encounter').row.id}/")
        step = self.pick(fight[way] for way in ("undo", "redo") if way in fight)
        return self.gm, {}, {"events": step["whole"]["events"]}

    # Characters

    @deed("POST characters", leads_to=(*GUESTS_ONLY, "POST act", "POST restore"))
    def make_character(self):
        """Whoever came last has none yet."""
        self.unless_crowded(self.characters(), "POST characters")
        person = self.pick((self.gm, self.players()[-1], self.players()[-1]))
        flags = {"npc": self.often(), "hidden": self.often(0.3)} if person is self.gm else {}
        sheet = self.sheet() | self.pick(({}, self.pick(self.ways["troubles"])))
        return person, {}, {"name": self.pick(NAMES), "sheet": sheet, **flags}

    @deed("POST import-characters", 0.3)
    def import_character(self):
        self.unless_crowded(self.characters(), "POST import-characters")
        return self.pick(self.players()), {}, "Name: Ann\nMelee 3"

    @deed("PATCH character", 3)
    def edit_character(self):
        person, ids = self.someone()
        if self.often(0.3):
            return person, ids, {"sheet": self.sheet() | self.pick(self.ways["troubles"])}
        dazed = self.pick((None, {"name": "Dazed", "dice": -1, "turns": 2}))
        block = self.pick(self.system.starters.values()).to_sheet().stored()
        owned = [
            {"sheet": {"notes": self.prose()}, "name": self.pick(NAMES)},
            {"sheet": {"conditions": {"dazed": dazed}}},
            {"sheet": dict([self.pick(block.items())])},
        ]
        directed = [
            {self.pick(("npc", "hidden", "open")): self.often(0.3)},
            {"owner": self.pick(self.players()).id, "gm_notes": self.prose()},
        ]
        body = self.pick(owned + directed)
        return person if body in owned else self.gm, ids, body

    @deed("POST duplicate", 0.3)
    def duplicate(self):
        self.unless_crowded(self.characters(), "POST duplicate")
        return *self.someone(), {}

    @deed("DELETE character", 0.5)
    def delete_character(self):
        return self.gm, {"character_id": self.pick(self.characters()[2:]).id}, {}

    @deed("POST restore", 0.5)
    def restore(self):
        return self.gm, {"character_id": self.pick(self.characters(deleted=True)).id}, {}

    @deed("POST act", 3)
    def act(self):
        cast = [each.in_play(self.campaign) for each in self.characters()]
        actions = self.in_turn("POST act", self.system.actions)
        found = action_on(self.chance, cast, self.campaign.house, *actions)
        action, who, body = self.pick(found and [found])
        return self.gm, {"character_id": who, "action": action.name}, body

    @deed("POST party", needs=lambda system: any(each.party for each in system.actions))
    def act_for_the_party(self):
        action = self.pick(each for each in self.system.actions if each.party)
        return self.gm, {"action": action.name}, self.pick(action.party)[1]

    @deed("PATCH experience-terms", 0.5, needs=lambda system: system.prices)
    def set_terms(self):
        return self.gm, {}, {"approval": self.often(0.9)}

    @deed(
        "POST award",
        leads_to=("POST buy", "POST approve", "POST decline"),
        needs=lambda system: system.prices,
    )
    def award(self):
        return self.gm, {}, {"points": 40, "reason": "The ford"}

    @deed("POST buy", 3, needs=lambda system: system.prices)
    def buy(self):
        return *self.someone(), {"trait": self.pick(SKILLS)}

    def decide(self):
        pending = LedgerEntry.objects.filter(campaign=self.id, standing="pending", deleted=False)
        return self.gm, {"entry_id": self.pick(pending.order_by("at")).id}, {}

    @deed("POST approve", needs=lambda system: system.prices)
    def approve(self):
        return self.decide()

    @deed("POST decline", needs=lambda system: system.prices)
    def decline(self):
        return self.decide()

    # Rolls

    @deed("POST rolls", 2, leads_to=("POST resist",))
    def roll(self):
        person, ids = self.someone()
        casts = self.system.resistance and self.often()
        roll = {"traits": ["Spellcasting"], "difficulty": 3} if casts else self.ways["roll"]
        return person, ids, roll | self.secrecy(person)

    @deed("POST again")
    def roll_again(self):
        roll = self.pick(self.newest_rolls(request__isnull=False, character__isnull=False))
        return self.person(roll.event.actor_id), {"character_id": roll.character_id}, {}

    @deed("POST bare-rolls", 0.5)
    def roll_bare(self):
        person = self.pick(self.players())
        return person, {}, self.ways["bare"] | self.secrecy(person)

    @deed("POST typed-rolls")
    def roll_typed(self):
        person, ids = self.someone()
        text = self.pick(("2d6", "1d20+5", "5d10>6f1", "3d6!", "Melee 6"))
        who = self.pick((None, ids["character_id"]))
        return person, {}, {"text": text, "character": who, **self.secrecy(person)}

    def newest_rolls(self, **only):
        return self.campaign.rolls.filter(**only).order_by("-event__number", "at", "key")[:6]

    @deed("POST amend", 2, needs=lambda system: system.amendments)
    def amend(self):
        roll = self.pick(each for each in self.newest_rolls() if 1 in each.result["faces"])
        amendment = self.pick(self.system.amendments).name
        return self.person(roll.player_id), {"roll_id": roll.id, "amendment": amendment}, {}

    @deed("POST reveal")
    def reveal_roll(self):
        return self.gm, {"roll_id": self.pick(self.newest_rolls()).id}, {}

    # Calls and fights

    def move_of(self, route, kind):
        run = self.run(kind)
        found = move_in(self.chance, run, *self.in_turn(route, run.procedure.moves))
        move, body = self.pick(found and [found])
        mover = next((row for row in run.characters if str(row.id) == body.get("character")), None)
        theirs = mover and not move.gm_only and self.done[f"{route} {move.name}"] and self.often()
        person = self.person(mover.player_id) if theirs else self.gm
        return person, {f"{kind}_id": run.row.id, "action": move.name}, body

    @deed("POST calls", 2)
    def call(self):
        if open_runs(self.campaign, kind="call") and self.often(0.9):
            raise NothingAtHand
        called = [self.someone()[1]["character_id"] for _ in range(2)]
        terms = self.ways["call"] | self.pick(self.ways["terms"])
        if self.system.contests and (self.often() or not self.done["POST call_move set_aside"]):
            contest = {"against": {"character": called[1], "traits": terms["traits"]}}
            terms |= self.pick(({"goal": 6, "tries": 3}, {"goal": 3, "tries": None}, contest))
            called = called[:1] if "against" in terms else called
        return self.gm, {}, {"characters": list(dict.fromkeys(called)), **terms}

    @deed("POST call_move", 4)
    def answer_call(self):
        return self.move_of("POST call_move", "call")

    def other_starts(self):
        """The ways to start a fight that haven't worked yet."""
        return [route for route in STARTS if route in self.deeds and not self.done[route]]

    def unless_in_the_way(self, route):
        if self.done[route] and self.other_starts():
            raise NothingAtHand

    @deed("POST encounters", 2)
    def start_fight(self, route="POST encounters"):
        self.unless_in_the_way(route)
        if open_runs(self.campaign, kind="encounter", concealed=True):
            raise NothingAtHand
        untried = not all(self.done[f"POST encounter_move {each}"] for each in ("notice", "spring"))
        return self.gm, {}, self.lineup() | {"ambush": untried}

    @deed("POST encounter_move", 10)
    def fight(self):
        return self.move_of("POST encounter_move", "encounter")

    @deed("POST combatants", 0.5, leads_to=("POST reveal-combatants",))
    def add_combatants(self):
        run = self.run("encounter")
        if self.done["POST reveal-combatants"]:
            self.unless_crowded(run.characters, "POST combatants")
        return self.gm, {"encounter_id": run.row.id}, self.lineup()

    @deed("POST reveal-combatants")
    def reveal_combatants(self):
        run = self.run("encounter")
        hidden = self.pick(row.id for row in run.characters if row.hidden)
        return self.gm, {"encounter_id": run.row.id}, self.pick(({}, {"characters": [hidden]}))

    @deed("POST bestiary", 0.3)
    def add_stat_block(self):
        return self.gm, {}, {"name": f"Imp {self.chance.randint(1, 9)}", "stat_block": {}}

    @deed("POST import-bestiary", 0.3)
    def import_bestiary(self):
        return self.gm, {}, f"Name,Melee\nImp 1,{self.chance.randint(1, 5)}"

    @deed("POST prepared", 0.5, leads_to=("POST start-prepared", "DELETE delete-prepared"))
    def prepare(self):
        called = [self.pick(self.characters()[:2]).id]
        return self.gm, {}, self.lineup() | {"name": "Later", "characters": called}

    def prepared(self):
        ready = self.campaign.prepared.filter(deleted=False).order_by("created")
        return self.gm, {"prepared_id": self.pick(ready).id}, {}

    @deed("POST start-prepared", 0.3)
    def start_prepared(self):
        self.unless_in_the_way("POST start-prepared")
        return self.prepared()

    @deed("DELETE delete-prepared", 0.3)
    def delete_prepared(self):
        return self.prepared()

    # Play-by-post

    def scene(self):
        scenes = self.campaign.scenes.filter(deleted=False).order_by("-created")
        return {"scene_id": self.pick(scenes[:1]).id}

    def a_post(self, **only):
        posts = self.campaign.posts.filter(undone=False, **only)
        return self.pick(posts.order_by("-event__number", "number")[:3])

    def post_roll(self):
        return self.pick((self.ways["roll"], {"typed": "2d6"}))

    @deed("POST scenes", 0.5, leads_to=("POST post-encounters",))
    def open_scene(self):
        asides = [{"text": "You feel a hand.", "to": self.pick(self.players()).id}]
        return self.gm, {}, {"title": "The ford", "text": self.prose(), "asides": asides}

    @deed("PATCH scene", 0.5)
    def change_scene(self):
        away = [self.someone()[1]["character_id"]]
        body = self.pick(({"title": "The mill", "elsewhere": away}, {"closed": self.often(0.3)}))
        return self.gm, self.scene(), body

    @deed("POST posts", 3, leads_to=("POST answer-plan", "POST do-plan"))
    def post(self):
        person, ids = self.someone()
        who = ids["character_id"]
        if self.often(0.3):
            harm = [{"character": who, **self.ways["harm"]}]
            return self.gm, self.scene(), {"text": "Cold.", "outcome": self.often(), "harm": harm}
        body = {"text": self.prose(), "character": who}
        if person is not self.gm:
            body |= {"plans": ["Swim"], "asides": [{"text": "I can't swim."}]}
        return person, self.scene(), body | ({"roll": self.post_roll()} if self.often() else {})

    @deed("POST talk", 0.5)
    def talk(self):
        return self.pick(self.players()), self.scene(), {"text": "Back on Monday."}

    @deed("POST nudge", 0.5)
    def nudge(self):
        return self.gm, self.scene(), {}

    @deed("PATCH post")
    def edit_post(self):
        post = self.a_post()
        return self.person(post.author_id), {"post_id": post.id}, {"text": self.prose()}

    @deed("POST rewrite", 0.5)
    def rewrite(self):
        return self.gm, {"post_id": self.a_post(kind="action").id}, {"text": self.prose()}

    @deed("POST post-roll")
    def roll_on_a_post(self):
        post = self.a_post(kind="action", rolls=None)
        return self.person(post.author_id), {"post_id": post.id}, self.post_roll()

    @deed("POST supersede")
    def supersede(self):
        return self.gm, {"post_id": self.a_post(rolls__isnull=False).id}, self.post_roll()

    def open_plans(self):
        plans = Plan.objects.filter(post__campaign=self.id, post__undone=False)
        plans = plans.filter(post__scene__closed=False, post__character__deleted=False)
        return plans.order_by("-post__event__number")

    @deed("POST answer-plan", leads_to=("POST do-plan",))
    def answer_plan(self):
        plan = self.pick(self.open_plans()[:2])
        answer = self.pick(({"roll": self.ways["roll"]}, {"note": "Easy."}))
        return self.gm, {"plan_id": plan.id}, answer
