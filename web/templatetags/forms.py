import json
import re
import secrets
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from django.template import Context, Library
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from pydantic import BaseModel

from rules.sheets.template import SheetTemplate
from web.fields import FormField, form_fields, split_quick
from web.panels import INSIDE

register = Library()


FORM_FIELDS = "<!--form fields-->"


@register.simple_tag(takes_context=True)
def plain_form(context: Context) -> str:
    """What a form needs to be posted without JavaScript, once. htmx sends both as headers."""
    # They are one visitor's own, so a panel gets them only as it is sent.
    return mark_safe(FORM_FIELDS) if INSIDE in context else _form_fields(context)


def _form_fields(context: Context) -> str:
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="_key" value="{}">',
        context["csrf_token"],
        secrets.token_hex(12),
    )


def with_form_fields(context: Context, html: str) -> str:
    return re.sub(FORM_FIELDS, lambda _: _form_fields(context), html)


@register.simple_tag
def preset(fields: Mapping[str, Any]) -> str:
    """Settled fields, which keep their JSON types on the way back."""
    return format_html('<input type="hidden" name="_preset" value="{}">', json.dumps(fields))


@register.simple_tag
def fields_of(
    model: type[BaseModel],
    values: Mapping[str, Any] | None = None,
    only: Collection[str] | str | None = None,
    without: Collection[str] | str = (),
    within: str = "",
    template: SheetTemplate | None = None,
) -> list[FormField]:
    """`only` and `without` take names, as a collection or as words. `within` nests them."""
    wanted = only.split() if isinstance(only, str) else only
    unwanted = without.split() if isinstance(without, str) else without
    return [
        replace(field, name=f"{within}.{field.name}") if within else field
        for field in form_fields(
            model, values, unlisted=wanted is not None, template=template or None
        )
        if (top := field.name.partition(".")[0]) not in unwanted
        and (wanted is None or top in wanted)
    ]


@register.filter
def quick_first(fields: list[FormField]) -> dict[str, list[FormField]]:
    """Where a form marks some fields as quick, the others wait apart."""
    return (
        split_quick(fields)
        if any(each.quick for each in fields if "." not in each.name)
        else {"fields": fields}
    )


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value)
