from django.template import Context, Library
from django.utils.safestring import mark_safe

from campaigns import registry
from campaigns.access.viewers import Viewer

register = Library()


@register.filter
def tabs(viewer: Viewer) -> list[registry.Tab]:
    return sorted((tab for tab in registry.tabs if tab.shown(viewer)), key=lambda tab: tab.order)


@register.simple_tag(takes_context=True)
def panels(context: Context, place: str) -> str:
    assert context.template
    drawn = []
    for panel in sorted(registry.panels[place], key=lambda panel: panel.order):
        with context.push(panel.context(context["viewer"])):
            drawn.append(context.template.engine.get_template(panel.template).render(context))
    return mark_safe("".join(drawn))
