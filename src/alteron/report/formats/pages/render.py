"""What every page shares: the templates' environment, and a policy under which only the page's own code runs."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from alteron.report.wording.highlight import visible

_LONGEST = 2000  # characters of any one value


def _shown(value: object) -> object:
    """Return a plain string cut to length, with control characters spelled out, which escaping would let through."""
    return visible(value, _LONGEST) if isinstance(value, str) and not isinstance(value, Markup) else value


def _figure(value: float | None, form: str = ".3f") -> str:
    return "–" if value is None else format(value, form).replace("-", "−")


def _short(text: str, room: int = 80) -> str:
    return visible(text, room)


@cache
def environment() -> Environment:
    """Return the shared Jinja environment, in which every string printed is made visible, cut short and escaped."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters |= {
        "figure": _figure,
        "signed": lambda value: _figure(value, "+z.3f" if value else "z.3f"),
        "thousands": "{:,}".format,
        "short": _short,
    }
    return templates


def render_page(template: str, *, style: str | None = None, script: str | None = None, **context: object) -> str:
    """Return a self-contained HTML page, with its CSS and script inline and a policy that lets nothing else load.

    `template` extends base.html, and is given `context`. `style` adds to style.css; it and `script` name files in
    templates/.
    """
    css, code = _asset("style.css") + _asset(style), _asset(script)
    scripts = f"; script-src {_hash(code)}" if code else ""
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src {_hash(css)}{scripts}"
    page = {"policy": Markup(policy), "style": Markup(css), "script": Markup(code)}
    return environment().get_template(template).render(page=page, **context)


def _asset(name: str | None) -> str:
    return files(__package__).joinpath("templates", name).read_text("utf-8") if name else ""


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
