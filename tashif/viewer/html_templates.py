"""The one set-up of Jinja, so that text from users and models stays text on every page."""

from collections.abc import Callable

import jinja2


def html_templates(package: str, **filters: Callable[..., object]) -> jinja2.Environment:
    """The templates that stand in the folder of `package`."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(package, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= filters
    return templates
