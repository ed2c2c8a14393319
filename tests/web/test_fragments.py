from datetime import UTC, datetime

from django.template import Context, Engine
from django.utils import timezone

ENGINE = Engine(
    builtins=["web.templatetags.fragments"],
    loaders=[("django.template.loaders.locmem.Loader", {"part": "{{ shown }}{{ secret }}"})],
)


def drawn(**context):
    return ENGINE.from_string('{% cached_fragment "part" shown=shown %}').render(Context(context))


def test_other_values_are_drawn_anew_and_escaped():
    assert [drawn(shown=each) for each in ("a", "<b>", "a")] == ["a", "&lt;b&gt;", "a"]


def test_the_template_sees_nothing_that_is_not_in_its_key():
    assert drawn(shown="the door", secret=" is trapped") == "the door"


def test_each_time_zone_has_its_own_drawing():
    noon = datetime(2026, 1, 1, 12, tzinfo=UTC)
    assert "noon" in drawn(shown=noon)
    with timezone.override("Asia/Tokyo"):
        assert "9 p.m." in drawn(shown=noon)
