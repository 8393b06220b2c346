"""What a check found. In HTML it is a card; as text it is the score that nbgrader reads."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

# A tint and a border over the page's own colours, so that one card suits light and dark themes.
CARD = (
    '<div style="border-left: 5px solid {colour}; background-color: {colour}1f; '
    'padding: 0.6em 1em; line-height: 1.6">{body}</div>'
)
FOLD = """<details><summary>Worked solution{label}</summary>

<div style="border-left: 5px solid #777777; padding-left: 1em">

{text}

</div>

</details>"""
ID = "student_id"  # the answer from which a student's own numbers follow
GREEN, ORANGE, GREY = "#009e73", "#d55e00", "#888888"
CHARGED_ONCE = "A tick may allow for a slip that a cross has charged."
NOT_CHECKED, INTERRUPTED = "○ Not checked", "✗ Interrupted"


@dataclass(frozen=True)
class Outcome:
    """How the examples, or one criterion, went."""

    name: str
    share: float
    mistake: str = ""
    detail: str = ""
    attempted: bool = True

    @property
    def passed(self) -> bool:
        return not self.mistake

    @property
    def explanation(self) -> str:
        return f"{self.detail}\n{self.mistake}".strip()


@dataclass
class Paper:
    """A student's id, with their own numbers and the working for those, both in Markdown."""

    identity: str = ""
    given: str = ""
    worked: str = ""


@dataclass(frozen=True)
class Result:
    number: str
    points: float
    names: tuple[str, ...]
    examples: Outcome
    criteria: tuple[Outcome, ...]
    form_only: bool = False  # a fixed answer, whose examples cannot say whether it is right
    halt: str = ""  # the verdict of a check that could not start, or finish
    note: str = ""
    lent: tuple[str, ...] = ()  # the earlier functions of which it used working versions
    paper: Paper = field(default_factory=Paper)

    @property
    def fraction(self) -> float:
        """Without hidden criteria the examples decide, which is what Validate needs."""
        if not self.criteria:
            return float(self.examples.passed)
        earned = sum(criterion.share for criterion in self.criteria if criterion.passed)
        return earned / sum(criterion.share for criterion in self.criteria)

    @property
    def score(self) -> float:
        return min(round(self.points * self.fraction, 2), float(self.points))

    @property
    def attempted(self) -> bool:
        """One part of a student's own problem is an attempt, even if that part is wrong."""
        parts = (each.attempted if self.paper.given else each.passed for each in self.criteria)
        return self.examples.attempted or any(parts)

    @property
    def verdict(self) -> str:
        if self.halt:
            return self.halt
        if not self.attempted:
            return "○ Not attempted"
        if self.criteria:
            return f"{'✓' if self.fraction == 1 else '✗'} {_points(self.score, self.points)}"
        if self.examples.passed:
            return "✓ The form is right" if self.form_only else "✓ Checks pass"
        return "✗ Not yet"

    def __repr__(self) -> str:
        return repr(self.score)

    def _repr_html_(self) -> str | None:
        return None if self.paper.worked else self.card

    def _repr_markdown_(self) -> str | None:
        """Working has formulas and tables, which a notebook sets only in Markdown."""
        fold = FOLD.format(label=f" to {self.number}, in your numbers", text=self.paper.worked)
        return f"{self.card}\n\n{fold}" if self.paper.worked else None

    @property
    def card(self) -> str:
        if not self.attempted:
            names = listed_names(n for n in self.names if not (n == ID and self.paper.identity))
            text = f"{self.examples.mistake} Complete {names} above, run that cell, then this one."
        elif self.examples.passed and self.points and not self.criteria:
            text = (
                "Whether the answer is right is decided when it is marked."
                if self.form_only
                else "Hidden tests try more cases from the statement, and decide the marks."
            )
        else:
            text = self.examples.explanation
        text = f"{self.note}\n{text}".strip()
        body = f"<strong>{self.verdict}.</strong> {as_html(text)}"
        if self.attempted:
            body += "".join(self._criteria_html())
        if not self.attempted or self.halt == NOT_CHECKED:
            return CARD.format(colour=GREY, body=body)
        return CARD.format(colour=GREEN if self.fraction == 1 else ORANGE, body=body)

    def _criteria_html(self) -> Iterator[str]:
        """Each with its marks. A mistake is explained once, where it first shows."""
        said = {self.examples.mistake}
        for criterion in self.criteria:
            worth = self.points * criterion.share / sum(each.share for each in self.criteria)
            marks = _points(worth if criterion.passed else 0, worth)
            line = as_html(f"{'✓' if criterion.passed else '✗'} {criterion.name}: {marks}")
            if criterion.passed:
                yield f"<div>{line}.</div>"
            elif criterion.mistake in said:
                yield f"<div>{line}, as above.</div>"
            else:
                why = as_html(criterion.explanation)
                yield f'<div>{line}.</div><div style="margin-left: 1.2em">{why}</div>'
            said.add(criterion.mistake)
        if 0 < self.fraction < 1 and not self.form_only:
            yield f"<div><small>{CHARGED_ONCE}</small></div>"


def as_html(text: str) -> str:
    """Plain text, in which only `backticks`, **Menu ▸ Item** and line breaks mean anything."""
    text = re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))
    return re.sub(r"\*\*(\w+ ▸ [\w ]+)\*\*", r"<strong>\1</strong>", text).replace("\n", "<br>")


def listed(words: Sequence[str]) -> str:
    """Such as "4.1, 4.2 and 4.5"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def listed_names(names: Iterable[str]) -> str:
    """Such as "`w` and `b`"."""
    return listed([f"`{name}`" for name in names])


def _points(earned: float, possible: float) -> str:
    unit = "point" if possible == 1 else "points"
    return f"{round(earned, 2):g} of {round(possible, 2):g} {unit}"
