from django import template

register = template.Library()


@register.filter
def percent(rate: float) -> str:
    return f"{rate:.1%}"
