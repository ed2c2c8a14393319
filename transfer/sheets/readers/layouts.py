"""How a table is laid out: where its header is, and whether characters run down it or across."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from rules.values import limits
from rules.values.refusals import BadInput
from transfer.sheets.previews import Layout
from transfer.sheets.readers.grids import Row
from transfer.sheets.readers.ratings import is_rating
from transfer.sheets.vocabulary import label_key

Known = Callable[[str], bool]

# Beside one of the first three, a plain “Name” is the player's.
NAMES = (
    *("character name", "character", "pc", "name", "names"),
    *("foe", "monster", "creature", "enemy", "npc"),
)
PARTS_OF_A_POOL = {"perm": "permanent", "max": "permanent", "now": "temporary"} | {
    word: word for word in ("permanent", "temporary")
}
# Above one character's numbers, these are nobody's names.
MEASURES = frozenset(
    ("rating", "value", "dots", "score", "level", "rank", "base", "bonus", "total", "speciality")
)
HEADER_WITHIN = 30
UNCLEAR = (
    "In {place}, “{first}” could be a character or the title of a column. "
    "Say whether the table has a character to each row or to each column (“layout”)."
)


@dataclass(frozen=True)
class Table:
    header: Row
    named: int
    """The column of names."""
    groups: list[str]
    """For each column, the heading above its title."""
    rows: list[Row]


@dataclass(frozen=True)
class Layouts:
    known: Known
    """Whether a title is one that the sheet has."""
    chosen: Layout | None = None
    names: tuple[str, ...] = NAMES
    """The titles of a column of names, the surest first."""
    tables_only: bool = False
    """Nothing else would read one character's column, or a header with no known title."""

    def name_column(self, row: Row) -> int | None:
        titles = list(map(label_key, row.cells))
        whole = (titles.index(name) for name in self.names if name in titles)
        endings = (at for at, title in enumerate(titles) if title.removesuffix(" name") in NAMES)
        return next(whole, next(endings, None))

    def likeliest(self, rows: list[Row]) -> tuple[int, int]:
        """How much a row looks like a header, and its place. Titles may stand above it."""
        scores = [
            (10 * self._count(row.cells) + sum(map(bool, row.cells)), -place)
            for place, row in enumerate(rows[:HEADER_WITHIN])
            if sum(map(bool, row.cells)) > 1
            and (self.name_column(row) is not None or self._lacks_a_corner(row, rows[place + 1 :]))
        ]
        score, place = max(scores, default=(0, 0))
        return score, -place

    def table(self, rows: list[Row]) -> Table | None:
        """None if it has no header, or is one character's sheet laid out as on paper."""
        score, place = self.likeliest(rows)
        if not score:
            self._refuse_if_nameless(rows)
            return None
        header, below = rows[place], rows[place + 1 :]
        if (named := self.name_column(header)) is None:
            named = self._corner(header)
            header = Row(header.place, [*header.cells[:named], "Name", *header.cells[named + 1 :]])
        upper = rows[place - 1] if place and self._count(rows[place - 1].cells) else Row("", [])
        if below and self._goes_on(below[0], named):
            upper, header, below = header, below[0], below[1:]
        header, groups = _stacked(upper, header)
        match self.chosen or self._layout(header, below, named):
            case "rows":
                return Table(header, named, groups, below)
            case "columns":
                return _turned([header, *below], named)
        return None

    def _count(self, cells: Iterable[str]) -> int:
        return sum(self.known(cell) for cell in cells if 0 < len(cell) <= limits.NAME)

    def _refuse_if_nameless(self, rows: list[Row]) -> None:
        """As text, its rows would be taken for one character's skills."""
        for header, below in pairwise(rows[:HEADER_WITHIN]):
            titled = self._count(header.cells) > 2 and not any(map(is_rating, header.cells))
            rated = sum(map(is_rating, below.cells))
            if titled and 1 < rated < len(below.cells) and 2 * self._count(below.cells) < rated:
                raise BadInput(f"The header in {header.place} needs a “Name” column.")

    def _corner(self, row: Row) -> int:
        first = next(place for place, cell in enumerate(row.cells) if cell)
        return first if label_key(row.cells[first]) in ("trait", "stat") else max(0, first - 1)

    def _lacks_a_corner(self, row: Row, below: list[Row]) -> bool:
        """Names down one side and traits along the other, with no “Name” where they meet."""
        corner = self._corner(row)
        titles, side = row.cells[corner + 1 :], [each.at(corner) for each in below[:HEADER_WITHIN]]
        return (
            label_key(row.at(corner)) in ("", "trait", "stat")
            and not any(is_rating(cell) or label_key(cell) in MEASURES for cell in titles)
            and not any(self.name_column(each) is not None for each in below[:1])
            and any(each.at(corner) and is_rating(each.at(corner + 1)) for each in below[:3])
            and max(self._count(titles), self._count(side)) > 1
        )

    def _goes_on(self, row: Row, named: int) -> bool:
        """Whether it is the header's second row."""
        titles = self._count(row.cells) or any(label_key(c) in PARTS_OF_A_POOL for c in row.cells)
        return bool(titles) and not row.at(named) and not any(map(is_rating, row.cells))

    def _layout(self, header: Row, below: list[Row], named: int) -> Layout | None:
        titles = [cell for place, cell in enumerate(header.cells) if cell and place != named]
        body = [cell for row in below[:HEADER_WITHIN] for cell in row.cells[named + 1 :]]
        across, down = self._count(titles), self._count(row.at(named) for row in below)
        if down > across or (header.at(named).endswith(":") and not across):
            several = titles[1:] or self.tables_only
            return "columns" if several and not self._is_form(header, below, named) else None
        if self.tables_only:
            return "rows"
        if any(map(is_rating, titles)) and not across:
            return None
        if across or titles[1:]:
            return "rows" if across or (below and not self._is_form(header, below, named)) else None
        if any(body):
            raise BadInput(UNCLEAR.format(place=header.place, first=titles[0][:80]), field="layout")
        return None

    def _is_form(self, header: Row, below: list[Row], named: int) -> bool:
        """Several pairs of a name and its value, side by side."""
        return header.at(named).endswith(":") or any(
            is_rating(after) and not is_rating(cell) and self._count([cell])
            for row in below
            for cell, after in zip(row.cells[named + 1 :], row.cells[named + 2 :], strict=False)
        )


def _stacked(upper: Row, lower: Row) -> tuple[Row, list[str]]:
    """The titles, and the groups above them. A merged cell is filled only at its left."""
    pairs = list(zip_longest(upper.cells, lower.cells, fillvalue=""))
    titles, groups, group = [], [], ""
    for above, title in pairs:
        group = above or group
        part = PARTS_OF_A_POOL.get(label_key(title)) if group else None
        titles.append(f"{part.title()} {group}" if part else title or above)
        groups.append(group if title and not part and label_key(group) not in NAMES else "")
    return Row(lower.place, titles), groups


def _turned(rows: list[Row], named: int) -> Table:
    """A row that has only a title is a heading for those below it."""
    kept, groups, group = [], [], ""
    for row in rows:
        if any(row.cells[named + 1 :]):
            kept.append(row)
            groups.append(group)
        elif row.at(named).endswith("s"):
            group = row.at(named)
    within = "".join(rows[0].place.partition(" of ")[1:])
    header, *columns = (
        Row(f"column {place + 1}{within}", [row.at(place) for row in kept])
        for place in range(named, max(len(row.cells) for row in rows))
    )
    return Table(header, 0, groups, [column for column in columns if any(column.cells)])
