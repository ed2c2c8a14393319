from collections.abc import Sequence

from django.template import Library
from django.utils.safestring import mark_safe

from rules.dice.rolls import Chance
from rules.sheets.sheet import Gauge
from rules.values import direction, words

register = Library()

register.filter("as_words", words.as_words)
register.filter("numbers_in_order", direction.numbers_in_order)
register.filter("percent", words.percent)
register.filter("signed", words.signed)


@register.filter
def minus(number: int) -> str:
    return words.signed(number) if number < 0 else str(number)


@register.filter
def numbers_to(last: int) -> range:
    return range(1, last + 1)


@register.filter
def boxes(gauge: Gauge) -> str:
    filled = min(gauge.value, gauge.most)
    return mark_safe('<i class="on"></i>' * filled + "<i></i>" * (gauge.most - filled))


@register.filter
def spans(chances: Sequence[Chance]) -> list[tuple[str, str, str]]:
    """Each chance's tone, start and width along a bar of 100."""
    bar, start = [], 0.0
    for chance in chances:
        bar.append((chance.tone, f"{start:.2f}", f"{chance.probability * 100:.2f}"))
        start += chance.probability * 100
    return [(tone, start, width) for tone, start, width in bar if float(width)]
