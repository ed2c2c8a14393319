"""The preview of what was found: its doubts, and what the importer's choices make of them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from campaigns.access.viewers import Viewer
from campaigns.log.writing import CampaignWrite
from characters.sheets.template import change as change_template
from rules.sheets.template import KINDS, MOST, Kind, TemplateParts
from rules.sheets.template_changes import adding
from rules.values import limits
from rules.values.folding import folded
from rules.values.model import Json, parse, suggestion
from rules.values.refusals import BadInput, NotNow
from transfer.sheets.drafts import Drafting, Players
from transfer.sheets.givens import Found, FoundCharacter, Given
from transfer.sheets.previews import (
    CharacterChoice,
    Choices,
    Doubt,
    Draft,
    ImportPreview,
    Meaning,
    Means,
    Placement,
    Unread,
)
from transfer.sheets.readers.ratings import read_rating
from transfer.sheets.vocabulary import NO_PLACE, NOTES, SPECIALITY, Slot, Vocabulary, label_key

MOST_DOUBTS = 200
KIND_OF: dict[str, Kind] = {kind[:-1]: kind for kind in KINDS}
Doubtful = dict[str, dict[Given, str]]
"""By label, each value that is unread with the reason, or only guessed with none."""


def _label(given: Given) -> str:
    return (given.label or given.text)[: limits.NAME].strip()


def _numbers(given: Given) -> tuple[int, ...]:
    with suppress(ValueError):
        return read_rating(given.value)
    return ()


@dataclass
class Settling:
    viewer: Viewer
    vocabulary: Vocabulary
    choices: Choices
    players: Players = field(default_factory=dict)
    lenient: bool = False
    """While text is being typed, a choice may be about something that is no longer in it."""

    def preview(self, found: Found, arriving: Callable[[Draft], Draft]) -> ImportPreview:
        """`arriving` says how a draft stands to what the campaign has, before any choice."""
        chosen = self._character_choices(found.characters)
        first = [Drafting(self.vocabulary, each, self.players) for each in found.characters]
        drafts = [_as_chosen(arriving(each.draft()), chosen.get(each.found.name)) for each in first]
        taken = {at: first[at] for at, draft in enumerate(drafts) if not draft.skipped}
        doubtful = _doubtful(list(taken.values()))
        meanings = self._meanings(doubtful, first)
        added = self._additions(doubtful, meanings)
        vocabulary = self._with(added)
        meant = {given: meanings[key] for key in meanings for given in doubtful[key]}
        refused: dict[Given, str] = {}
        for at, drafting in taken.items():
            if meant.keys().isdisjoint(drafting.found.givens):
                refused |= drafting.refused
                continue
            again, still = self._again(vocabulary, drafting.found, meant)
            drafts[at] = _as_chosen(arriving(again), chosen.get(again.name)).but(skipped=False)
            refused |= still
        labels = {given: _label(next(iter(each))) for each in doubtful.values() for given in each}
        unread = [
            Unread(
                place=given.place,
                text=given.text[:500],
                reason=refused[given],
                label=labels.get(given, ""),
            )
            for each in found.characters
            for given in each.givens
            if given in refused
        ]
        return ImportPreview(
            drafts=drafts,
            unread=(*found.unread, *unread),
            remarks=tuple(dict.fromkeys(found.remarks)),
            doubts=[
                self._doubt(each, meanings.get(key), refused) for key, each in doubtful.items()
            ],
            template=added,
        )

    def _again(
        self, vocabulary: Vocabulary, found: FoundCharacter, meant: dict[Given, Meaning]
    ) -> tuple[Draft, dict[Given, str]]:
        """With its doubts read as they were meant, and what is unread even so."""
        was = {_as_meant(vocabulary, each, meant.get(each)): each for each in found.givens}
        drafting = Drafting(
            vocabulary, replace(found, givens=list(filter(None, was))), self.players
        )
        return drafting.draft(), {was[given]: why for given, why in drafting.refused.items()}

    def _character_choices(self, found: list[FoundCharacter]) -> dict[str, CharacterChoice]:
        names = {folded(each.name): each.name for each in found}
        exact = {each.name for each in found}
        chosen: dict[str, CharacterChoice] = {}
        for at, choice in enumerate(self.choices.characters):
            if name := choice.name if choice.name in exact else names.get(folded(choice.name)):
                chosen[name] = choice
            elif not self.lenient:
                said = f"Nobody in that is called “{choice.name[:80]}”."
                raise BadInput(said + suggestion(choice.name, exact), field="choices")
            elif len(found) == len(self.choices.characters):
                # Mending a name must not bring a hidden character into sight.
                chosen.setdefault(found[at].name, choice.but(skip=None))
        return chosen

    def _meanings(self, doubtful: Doubtful, first: list[Drafting]) -> dict[str, Meaning]:
        meanings = {}
        labels = {label_key(_label(given)) for each in first for given in each.found.givens}
        for meaning in self.choices.doubts:
            key = label_key(meaning.label)
            if key in doubtful and meaning.means in self._may_be(list(doubtful[key])):
                meanings[key] = meaning
            elif not self.lenient and key in doubtful:
                said = f"What is under “{meaning.label[:80]}” can't be a {meaning.means}."
                raise BadInput(said, field="choices")
            elif not self.lenient and key not in labels:
                raise BadInput(
                    f"Nothing in that is labelled “{meaning.label[:80]}”.", field="choices"
                )
        return meanings

    def _may_be(self, givens: list[Given]) -> tuple[Means, ...]:
        first = givens[0]
        if first.entry:
            bracketed = first.entry.keys() == {"trait"}
            return ("speciality", "note", "nothing") if bracketed else ("note", "nothing")
        rated: tuple[Means, ...] = ()
        if first.label and any(map(_numbers, givens)):
            rated = (
                ("trait", "track")
                if self.vocabulary.exactly(first.label)
                else ("skill", "trait", "track")
            )
        return (*rated, "field", "note", "nothing")

    def _doubt(
        self, reasons: dict[Given, str], chosen: Meaning | None, refused: dict[Given, str]
    ) -> Doubt:
        still = [given for given in reasons if given in refused]
        first = next(iter(still or [given for given in reasons if reasons[given]] or reasons))
        guess: Means = "note" if isinstance(first.slot, Slot) and first.slot.long else "skill"
        return Doubt(
            label=_label(next(iter(reasons))),
            place=first.place,
            text=first.text[:500],
            reason=refused.get(first) or reasons[first],
            count=len(reasons),
            read_as=None if any(reasons.values()) else guess,
            may_be=self._may_be(list(reasons)),
            addable=self.viewer.gm
            and bool(first.label)
            and not self.vocabulary.exactly(first.label),
            chosen=chosen,
            settled=not still,
        )

    def _additions(self, doubtful: Doubtful, meanings: dict[str, Meaning]) -> TemplateParts:
        parts: dict[Kind, dict[str, Json]] = {kind: {} for kind in KINDS}
        for key, meaning in meanings.items():
            givens, kind = list(doubtful[key]), KIND_OF.get(meaning.means)
            name = meaning.name or _label(givens[0])
            if kind and not self.vocabulary.part(kind, name):
                self.viewer.require_gm("add to the campaign's sheet")
                parts[kind].setdefault(folded(name), _definition(kind, name, givens))
        template = self.vocabulary.template
        added = {kind: adding(template, kind, [*parts[kind].values()])[kind] for kind in KINDS}
        return parse(TemplateParts, added, within="choices")

    def _with(self, added: TemplateParts) -> Vocabulary:
        if added == TemplateParts():
            return self.vocabulary
        template = self.vocabulary.template
        grown = {kind: getattr(template, kind) | getattr(added, kind) for kind in KINDS}
        return Vocabulary(self.viewer.campaign, template.but(**grown), foes=self.vocabulary.foes)


def _doubtful(draftings: list[Drafting]) -> Doubtful:
    doubtful: Doubtful = {}
    for given, reason in _unsure(draftings):
        key = label_key(_label(given))
        if key in doubtful or len(doubtful) < MOST_DOUBTS:
            doubtful.setdefault(key, {})[given] = reason
    return doubtful


def _unsure(draftings: list[Drafting]) -> Iterator[tuple[Given, str]]:
    for drafting in draftings:
        for given in drafting.found.givens:
            if given in drafting.refused or (isinstance(given.slot, Slot) and given.slot.new):
                yield given, drafting.refused.get(given, "")


def _definition(kind: Kind, name: str, givens: list[Given]) -> Json:
    if kind == "fields":
        return {"name": name}
    highest = max(number for given in givens for number in (*_numbers(given), given.most))
    sized = any(each.most or _numbers(each)[1:] for each in givens)
    usual = 1 if sized else 5 if kind == "traits" and highest <= 5 else 10
    definition: Json = {"name": name, "max": min(MOST, max(usual, highest))}
    if kind == "traits" and givens[0].group:
        definition["group"] = givens[0].group[: limits.NAME]
    return definition


def _as_meant(vocabulary: Vocabulary, given: Given, meaning: Meaning | None) -> Given | None:
    if meaning is None:
        return given
    name = meaning.name or _label(given)
    match meaning.means:
        case "nothing":
            return None
        case "note":
            return replace(given, slot=NOTES, value=given.text, entry=None)
        case "skill":
            slot = vocabulary.part("traits", name) or vocabulary.own_skill(name)
            return replace(given, slot=slot, sure=True)
        case "speciality":
            trait = vocabulary.rated((given.entry or {}).get("trait", ""))
            entry = {"name": given.value, "trait": trait.trait if isinstance(trait, Slot) else ""}
            return replace(given, slot=SPECIALITY, entry=entry)
    return replace(given, slot=vocabulary.part(KIND_OF[meaning.means], name) or NO_PLACE)


def _as_chosen(draft: Draft, choice: CharacterChoice | None) -> Draft:
    as_read = Placement(**{name: getattr(draft, name) for name in Placement.model_fields})
    changes = choice.model_dump(exclude={"name"}, exclude_none=True) if choice else {}
    if changes.get("owner") == "gm":
        changes["owner"] = None
    return draft.but(skipped=changes.pop("skip", draft.skipped), **changes, as_read=as_read)


def grow_template(write: CampaignWrite, added: TemplateParts) -> bool:
    """Whether there was anything to add."""
    if added == TemplateParts():
        return False
    for kind in KINDS:
        if getattr(added, kind).keys() & getattr(write.campaign.template, kind).keys():
            raise NotNow("The campaign's sheet has just changed. Look at the preview again.")
    change_template(write, added.stored())
    return True
