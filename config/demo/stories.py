"""The demo's scenes. Each stops at another point of a round, so that every inbox has something."""

from typing import Any

from accounts.models import User
from config.demo import Demo, dice_showing, pictures
from rules.values.model import Json, parse
from scenes import directing
from scenes.posts import reading, revising, writing
from scenes.posts.projection import PostView


class Story:
    def __init__(self, demo: Demo, title: str, text: str, **asides: str) -> None:
        """`asides` are keyed by the name of the character whose player reads them."""
        self.gm = demo.gm
        self.cast = {each.name.split()[0]: each for each in demo.campaign.characters.all()}
        told = tuple(
            writing.Aside(text=aside, to=self.cast[name].player_id)
            for name, aside in asides.items()
        )
        new = directing.NewScene(title=title, text=text, asides=told)
        self.id = directing.open_scene(demo.gm, demo.campaign.id, new).id

    def post(self, author: User, text: str, dice: str = "", **fields: Any) -> PostView:
        with dice_showing(dice):
            post = writing.post(author, self.id, parse(writing.NewPost, {"text": text, **fields}))
        reading.mark_read(author, post.id)
        return post

    def talk(self, author: User, text: str) -> None:
        writing.talk(author, self.id, writing.Remark(text=text))

    def answer(self, post: PostView, plan: int, typed: str, **fields: Any) -> None:
        answer = revising.PlanAnswer(roll={"typed": typed}, **fields)
        revising.answer(self.gm, post.plans[plan].id, answer)

    def harm(self, name: str, **fields: Any) -> list[Json]:
        return [{"character": str(self.cast[name].id), **fields}]


def the_ferry_house(demo: Demo) -> None:
    """Round 2 waits for the first player."""
    gm, (ann, ben, cleo) = demo.gm, demo.players
    house = pictures.place("The ferry house", pictures.NIGHT, (640, 300))
    story = Story(
        demo,
        "A night at the ferry house",
        "Rain drives you in an hour before dark. The ferry house has one room, one fire and one "
        "other guest: a drover with **no cattle**, who stops talking when the door opens.\n\n"
        f"{pictures.embedded(demo, house, 'The ferry house, lit up over the water')}\n\n"
        "A slate hangs by the hearth.\n\n> No crossings until the bridge is paid.",
        Milya="You have seen the drover's boots before, on a Darokin toll guard.",
    )
    milya = story.post(
        ann,
        "I hang my cloak next to his, and take my time about it. What is in the pockets?",
        "8 3 9 2 5",
        roll={"typed": "dex + stealth 7 # The drover's cloak"},
        plans=["Follow him if he leaves", "Cut the ferry loose"],
    )
    tom = story.post(ben, "“Dreadful night,” I say, and buy him a drink. “Lost your herd?”")
    story.post(cleo, "Bill sees to the horses, and counts the other stalls while he is there.")
    with dice_showing("2 6 3 4 5  7 9 6 2 4 8"):
        revising.roll(gm, tom.id, {"typed": "charisma + subterfuge"})
        revising.supersede(gm, tom.id, {"typed": "manipulation + subterfuge"})
    story.answer(milya, 0, "dex + stealth 6")
    story.answer(milya, 1, "str + athletics 8", odds="words", note="The rope is wet, and thick.")
    story.talk(gm, "My mistake, Ben: that was Manipulation. I have rolled it again.")
    story.talk(ben, "I liked the second roll better anyway.")
    story.post(
        gm,
        "By the third cup the drover admits that *someone* pays him to count travellers. The "
        "pocket holds a tally stick, with three fresh notches.\n\n"
        "Toward midnight he gets up, very quietly, and lifts the latch.",
        outcome=True,
    )
    story.post(
        ben,
        "I snore, with some artistry, and watch which way he turns.",
        "6 2 9 1 7",
        roll={"typed": "perception + alertness"},
    )
    story.post(cleo, "Bill is truly asleep.", plans=["Wake at the first shout"])


def the_mill(demo: Demo) -> None:
    """All have posted in round 2, which waits for the GM."""
    gm, (ann, ben, cleo) = demo.gm, demo.players
    story = Story(
        demo,
        "The wheel that turns by itself",
        "The millrace has been dry since autumn. The wheel turns all the same, *backwards*, and "
        "flour sifts up from the floor into the sacks.",
        Marit="It turns in time with your breathing. You have checked twice.",
    )
    story.post(
        ann,
        "I put the spyglass on the loft window. Someone has to be working it.",
        "9 4 2 8 6 3",
        roll={"typed": "wits + search needs 2"},
    )
    odo = story.post(ben, "Odo takes hold of a paddle.", plans=["Stop the wheel by main force"])
    story.post(
        cleo,
        "“Let us not touch anything,” says Marit, a little late.",
        asides=[{"text": "I hold my breath. Does it stop?"}],
    )
    story.answer(odo, 0, "strength + haul needs 3")
    story.post(
        gm,
        "The paddle is warm, and it has a pulse. In the loft, Wren sees a man in her brother's "
        "coat, writing a letter from the last line to the first.",
        outcome=True,
        harm=story.harm("Odo", track="sanity", damage=1),
    )
    story.talk(cleo, "I am away until Sunday, so here is my post early.")
    story.post(cleo, "Marit finds the miller's ledger, and tucks it under her arm.")
    story.post(ben, "I let go. I wipe my hand on my coat for a good while.")
    story.post(ann, "“*Edmund!*” I am already on the ladder.", plans=["Snatch the letter"])


def the_supper(demo: Demo) -> None:
    """It is over."""
    gm, (ann, ben, cleo) = demo.gm, demo.players
    story = Story(
        demo,
        "The duke's last supper",
        "Between the fish and the fowl the duke rises to give a toast, frowns at his cup, and "
        "**falls** across the table. Sixty guests look at one another.",
        Wren="One guest does not look. The Chamberlain goes on eating.",
    )
    story.post(
        ann,
        "I am over the table before his chair lands. Pulse, pupils, breath.",
        roll={"typed": "biology vs 5"},
    )
    story.post(ben, "“Nobody leaves.” I say it to the doors.", roll={"typed": "command vs 6"})
    story.post(cleo, "A good servant clears the table. I begin with the cups.")
    story.post(
        gm,
        "He lives, but it is no fit: he struck his head, and he was falling before he drank. "
        "The guards are slow, and a dozen guests reach the courtyard. By morning the city knows.",
        outcome=True,
    )
    directing.change_scene(gm, story.id, directing.ScenePatch(closed=True))
