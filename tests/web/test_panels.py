from datetime import UTC, datetime

import pytest
from django.template import Context, Engine, Library
from django.utils import timezone
from django.utils.safestring import mark_safe

from accounts.models import User
from web.panels import cached_panel, placed

register = Library()
TEMPLATES = {
    "card": '<p id="card-{{ key }}">{{ shown }}{{ secret }}</p>',
    "log": '<div id="log">{% for k, v in cards.items %}{% inner key=k shown=v %}{% endfor %}</div>',
}


@register.simple_tag(takes_context=True)
def inner(context, **values):
    return mark_safe(placed(context, cached_panel(context, "card", values)))


def drawn(template, page=None, **values):
    engine = Engine(loaders=[("django.template.loaders.locmem.Loader", TEMPLATES)])
    engine.template_builtins.append(register)
    context = Context(page)
    with context.bind_template(engine.from_string("")):
        return cached_panel(context, template, values)


def versions(panel):
    return {panel.version, *(each.version for each in panel.inner)}


def test_equal_values_share_one_drawing_and_others_are_drawn_anew_and_escaped():
    assert drawn("card", shown="a") is drawn("card", shown="a")
    assert "<b>" in drawn("card", shown=mark_safe("<b>")).html()
    assert "&lt;b&gt;" in drawn("card", shown="<b>").html()


def test_the_template_sees_nothing_that_is_not_in_its_key():
    assert "trapped" not in drawn("card", {"secret": "trapped"}, shown="the door").html()


def test_a_row_is_no_value_as_its_key_would_miss_what_it_can_reach():
    with pytest.raises(TypeError, match="plain values"):
        drawn("card", shown=User())


def test_each_time_zone_has_its_own_drawing():
    noon = datetime(2026, 1, 1, 12, tzinfo=UTC)
    assert "noon" in drawn("card", shown=noon).html()
    with timezone.override("Asia/Tokyo"):
        assert "9 p.m." in drawn("card", shown=noon).html()


def test_an_update_holds_a_new_card_or_an_amended_one_and_never_the_rest():
    known = versions(drawn("log", cards={"a": "one", "b": "two"}))

    def update(**cards):
        return list(drawn("log", cards=cards).changes(known))

    assert update(a="one", b="two") == []
    (amended,) = update(a="one", b="too")
    assert amended.startswith('<p id="card-b"')
    (grown,) = update(c="three", a="one", b="two")
    assert ("three" in grown, "one" in grown, grown.count("data-kept")) == (True, False, 2)
    assert len(update(b="two", a="one")) == 1
