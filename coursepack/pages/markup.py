"""Markdown as HTML that needs no script and no network: maths becomes MathML."""

import html
import itertools
import keyword
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import RegexLexer
from pygments.token import Comment, Keyword, Number, String, Text

from coursepack.pages.maths import as_mathml, find_maths, macros_in
from coursepack.pages.pictures import Album, picture
from helpers.checks.result import CHARGED_ONCE, as_html

MAX_HIGHLIGHTED = 20_000  # characters; anything longer is shown as typed
PLACE = re.compile("\ue000(\\d{1,9})\ue001")  # stands for a formula while the Markdown is read
ADDRESS = re.compile(r"(?<![^\s])https?://[^\s<>]*[\w/]")


class Lexer(RegexLexer):
    """Only what the pages colour. Pygments's own lexer took a sixth of the grader's time."""

    tokens = {
        "root": [
            (r"#.*", Comment),
            (r"(?s)('{3}|\"{3}).*?(\1|\Z)", String),
            (r"(['\"])(\\.|[^\\\n])*?(\1|\\?$)", String),
            (rf"({'|'.join(keyword.kwlist)})\b", Keyword),
            (r"\d[\w.]*", Number),
            (r"\w+[^\w#'\"]*|[^\w#'\"]+", Text),
        ]
    }


LEXER, FORMATTER = Lexer(), HtmlFormatter(nowrap=True)


def _image(renderer: Any, tokens: Any, index: int, options: Any, env: dict) -> str:
    return env["album"].show(tokens[index].attrs["src"], tokens[index].content)


def _times(state: StateInline, silent: bool) -> bool:
    """In `w1*x1 + w2*x2` the stars multiply, and emphasise nothing."""
    around = state.src[max(0, state.pos - 1) : state.pos + 4]
    if not (state.pos and (stars := re.match(r"[\w)\]](\*\*?)[\w(-]", around))):
        return False
    state.pending += "" if silent else stars[1]
    state.pos += len(stars[1])
    return True


def _parser(**options: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False} | options).enable(["table", "strikethrough"])
    parser.add_render_rule("image", _image)
    return parser


STUDENTS = _parser().disable(["link", "autolink"])
AUTHORS = _parser(html=True)
MARKERS = _parser(breaks=True)
MARKERS.inline.ruler.before("emphasis", "times", _times)


def markdown(source: str, attachments: dict | None = None, trusted: bool = False) -> Markup:
    """HTML in the source stays text, unless it is `trusted` as the instructor's."""
    album = Album(attachments or {})
    render = partial((AUTHORS if trusted else STUDENTS).render, env={"album": album})
    return _with_maths(source if trusted else album.gather(source), render) + album.the_rest()


def comment(source: str) -> Markup:
    """A marker's remark, typed into a plain box: its line breaks and its addresses count."""
    render = partial(MARKERS.render, env={"album": Album({})})
    return _with_maths(ADDRESS.sub(r"<\g<0>>", source), render)


def inline(source: str) -> Markup:
    return _with_maths(source, partial(STUDENTS.renderInline, env={"album": Album({})}))


def as_typed(source: str) -> str:
    """A student's Markdown, less the pictures that are spelt out in it."""
    return re.sub(r"(data:image/[\w+]+;base64,)[\w+/=]+", r"\1…", source)


def code(source: str) -> Markup:
    if len(source) > MAX_HIGHLIGHTED:
        return Markup.escape(source)
    return Markup(highlight(source, LEXER, FORMATTER))


def _with_maths(source: str, render: Callable[[str], str]) -> Markup:
    source, pieces, formulas, done = source.replace("\ue000", ""), [], [], 0
    for number, (start, end) in enumerate(find_maths(source)):
        pieces += [source[done:start], f"\ue000{number}\ue001"]
        formulas.append(source[start:end])
        done = end

    def restored(text: str, show: Callable[[str], str]) -> str:
        known = range(len(formulas))  # an entity can spell a stand-in
        return PLACE.sub(lambda m: show(formulas[int(m[1])]) if int(m[1]) in known else "", text)

    # Inside a tag or code, a formula stays text.
    page = render("".join([*pieces, source[done:]]))
    parts = re.split(r"(?s)(<code\b.*?</code>|<[^<>]*>)", page)
    typeset = partial(as_mathml, macros=macros_in(formulas))
    shows: Iterator[Callable[[str], str]] = itertools.cycle([typeset, html.escape])
    return Markup("".join(map(restored, parts, shows)))


pages = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
pages.globals.update(picture=picture, CHARGED_ONCE=CHARGED_ONCE)
pages.filters.update(
    code=code,
    markdown=markdown,
    comment=comment,
    as_typed=as_typed,
    statement=lru_cache(lambda source: markdown(source, trusted=True)),
    title=lru_cache(inline),
    message=lambda text: Markup(as_html(text)),
    number=lambda value: f"{round(value, 2):g}",
)
