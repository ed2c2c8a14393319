"""The tags that a campaign's pages are made of."""

from typing import Any

from django.template import Context, Library, Node, NodeList
from django.template.base import Parser, Token
from django.utils.safestring import mark_safe

from campaigns import registry
from campaigns.access.viewers import Viewer
from campaigns.live.pages import PanelViewer, known_versions
from web.panels import INSIDE, cached_fragment, cached_panel, collect, placed
from web.templatetags.forms import with_form_fields

register = Library()


@register.filter
def tabs(viewer: Viewer) -> list[tuple[str, str]]:
    in_order = sorted(registry.tabs, key=lambda tab: tab.order)
    return [(tab.route, tab.label) for tab in in_order if tab.shown(viewer)]


@register.simple_tag(takes_context=True)
def panel(context: Context, template: str, **values: Any) -> str:
    """Like `include … only`. The template also gets a `PanelViewer`, and the rules' address."""
    values |= {"viewer": PanelViewer.of(context["viewer"]), "reference": context.get("reference")}
    html = placed(context, cached_panel(context, template, values))
    return mark_safe(html if INSIDE in context else with_form_fields(context, html))


@register.simple_tag(takes_context=True)
def fragment(context: Context, template: str, **values: Any) -> str:
    """For what repeats inside panels that change, such as a list of options."""
    return mark_safe(cached_fragment(context, template, values))


@register.simple_tag(takes_context=True)
def slot(context: Context, place: str) -> str:
    """What higher apps have put in this place."""
    assert context.template
    drawn = []
    for each in sorted(registry.panels[place], key=lambda each: each.order):
        with context.push(each.context(context["viewer"])):
            drawn.append(context.template.engine.get_template(each.template).render(context))
    return mark_safe("".join(drawn))


class LiveNode(Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: Context) -> str:
        request, page = context["request"], collect(context, self.nodelist.render)
        known = known_versions(request)
        request.drew_panels = True
        html = page.html() if known is None else "".join(page.changes(known))
        return with_form_fields(context, html)


@register.tag
def live(parser: Parser, token: Token) -> LiveNode:
    """The outermost panel, which is never cached: whole on a first load, or else what changed."""
    nodelist = parser.parse(("endlive",))
    parser.delete_first_token()
    return LiveNode(nodelist)


@register.filter
def frame_for(request: Any) -> str:
    return "web/base.html" if known_versions(request) is None else "campaigns/update.html"
