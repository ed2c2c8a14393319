"""What people type in a talk box out of habit from other tools. A page never sends it as talk."""

import re
from collections import defaultdict
from uuid import UUID

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.models import Member, Role
from campaigns.talk.chat import Message, say, speakers_for
from rules.dice.notation.habits import COMMANDS as ROLLS
from rules.values.folding import folded, named
from rules.values.model import Json, parse
from rules.values.refusals import BadInput, NotAllowed
from rules.values.words import listed
from rules.visibility import Sight, sight
from web.markdown.pictures import EMBED

WHISPERS = ("w", "whisper")
EMOTES = ("me", "em", "emote")
ARTICLES = frozenset(("the", "a", "an"))
_KNOWN = "|".join((*ROLLS, *WHISPERS))
# After a slash any word is a command, so that a misspelt one is not said aloud.
COMMAND = re.compile(rf"(?:/(?=[^\W\d])|[!\\](?=(?:{_KNOWN})\s))(\w+)\s*(.*)", re.I | re.S)
AS_ANOTHER = re.compile(
    r'(?:["“](?P<quoted>[^"”\n]+)["”]:?|(?P<name>[^:\n]+):)(?P<said>.+)', re.DOTALL
)
ON_A_LATER_LINE = re.compile(rf"^[ \t]*/({_KNOWN})\s", re.I | re.M)


def send(user: User, campaign_id: UUID, message: Message, terms: Json) -> None:
    """Say it, or carry out the command that it is. `terms` are for any rolls in it."""
    message = message.but(text=_command_first(message.text), inline_rolls=True)
    command = COMMAND.match(message.text)
    if command is None:
        refuse_commands(message.text)
        say(user, campaign_id, message, terms)
        return
    viewer, name, rest = viewer_of(user, campaign_id), command[1].lower(), command[2]
    viewer.require_player("talk at the table")
    if name in WHISPERS:
        whisper = _whisper(viewer, rest)
        say(user, campaign_id, message.but(text=whisper.text, whisper_to=whisper.whisper_to), terms)
    elif name == "as":
        say(user, campaign_id, _as_another(viewer, message, rest).but(inline_rolls=True), terms)
    elif name in EMOTES:
        say(user, campaign_id, message.but(text=f"_{_words_after(name, rest)}_"), terms)
    elif name == "ooc":
        aloud = message.but(text=_words_after(name, rest), speaker=None, character=None)
        say(user, campaign_id, aloud, terms)
    elif name not in ROLLS:
        known = "/roll, /gmroll, /blindroll, /w, /me, /ooc and /as"
        raise _unsent(f"There is no command “/{name[:40]}”. This box takes {known}.")
    else:
        roll(user, campaign_id, message, terms)


def _command_first(text: str) -> str:
    """A picture that is picked before a whisper is typed belongs to the whisper."""
    pictures = ""
    while picture := EMBED.match(text, len(pictures)):
        pictures = text[: len(text) - len(text[picture.end() :].lstrip())]
    rest = text[len(pictures) :]
    command = COMMAND.match(rest)
    said = pictures and command and command[1].lower() not in ROLLS
    return f"{rest}\n{pictures.rstrip()}" if said else text


def roll(user: User, campaign_id: UUID, message: Message, terms: Json) -> None:
    """All of its text is a roll, with or without a command."""
    command = COMMAND.match(message.text)
    commanded = ROLLS.get(command[1].lower() if command else "", "public")
    if message.whisper_to and commanded == terms.get("visibility", "public") == "public":
        raise _unsent("A roll can't be whispered. Use /gmroll, or choose “To everyone”.")
    registry.typed_rolls[0].roll(user, campaign_id, message.text, terms)


def refuse_commands(text: str) -> None:
    """For a box that carries out none."""
    if command := COMMAND.match(text) or ON_A_LATER_LINE.search(text):
        raise _unsent(
            f"“/{command[1][:40]}” looks like a command. One works only at the very start of the "
            "table's talk box."
        )


def _unsent(reason: str) -> BadInput:
    return BadInput(f"{reason} Nothing was sent.", field="text")


def _words_after(command: str, text: str) -> str:
    if not text:
        raise _unsent(f"After /{command} come the words.")
    refuse_commands(text)
    return text


def _as_another(viewer: Viewer, message: Message, text: str) -> Message:
    if not (parts := AS_ANOTHER.fullmatch(text)):
        raise _unsent("After /as comes a name, a colon, then the words: /as Ferryman: No.")
    said = parse(Message, {"speaker": parts["quoted"] or parts["name"], "text": parts["said"]})
    refuse_commands(said.text)
    if not viewer.gm:
        said = said.but(speaker=None, character=_own_character(viewer, said.speaker or ""))
    return said.but(whisper_to=message.whisper_to)


def _own_character(viewer: Viewer, name: str) -> UUID:
    own = {each.name: each for each in speakers_for(viewer) if sight(viewer, each) >= Sight.OWN}
    if character := named(name, own):
        return character.id
    yours = f": {listed(list(own))}" if own else ""
    raise NotAllowed(f"Only a GM talks under any name. You can talk as your characters{yours}.")


def _whisper(viewer: Viewer, text: str) -> Message:
    """`text` starts with “gm”, or a member's or character's name. The longest fit is meant."""
    members = list(viewer.campaign.current_members().order_by("user__folded_name"))
    gms = [each for each in members if each.role == Role.GM]
    by_name = _players_by_character(viewer, members) | _members_by_first_name(members)
    by_name["gm"] = next((gm for gm in gms if gm.user_id != viewer.user.id), gms[0])
    by_name |= {folded(each.user.name): each for each in members}
    most_words = max(len(name.split()) for name in by_name)
    for count in range(most_words, 0, -1):
        *name, said = text.split(maxsplit=count) or [""]
        member = by_name.get(folded(" ".join(name))) or by_name.get(
            folded(" ".join(name).strip('"“”[]@,:'))
        )
        if member and len(name) == count:
            refuse_commands(said)
            return Message(text=said, whisper_to=member.user_id)
    names = listed([each.user.name for each in members])
    raise _unsent(f"After /w comes a name, then the whisper. At this table are {names}.")


def _members_by_first_name(members: list[Member]) -> dict[str, Member]:
    """One that two share means neither."""
    firsts = [folded(each.user.name).partition(" ")[0] for each in members]
    return {
        name: each for name, each in zip(firsts, members, strict=True) if firsts.count(name) == 1
    }


def _players_by_character(viewer: Viewer, members: list[Member]) -> dict[str, Member]:
    """By its name or first name. One that two players' characters share means neither."""
    players = defaultdict(set)
    for character in (each for each in speakers_for(viewer) if not each.npc):
        whole = folded(character.name)
        for name in {whole, whole.partition(" ")[0].rstrip(",")} - ARTICLES:
            players[name].add(character.player_id)
    return {name: each for each in members for name in players if players[name] == {each.user_id}}
