"""What a check found. In HTML it is a card; as text it is the score that nbgrader reads."""

import html
import re
from dataclasses import dataclass

# A tint and a border over the page's own colours, so that one card suits light and dark themes.
CARD = (
    '<div style="border-left: 5px solid {colour}; background-color: {colour}1f; '
    'padding: 0.6em 1em; line-height: 1.6">{body}</div>'
)
GREEN, ORANGE, GREY = "#009e73", "#d55e00", "#888888"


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


@dataclass(frozen=True)
class Result:
    number: str
    points: float
    names: tuple[str, ...]
    examples: Outcome
    criteria: tuple[Outcome, ...]
    form_only: bool = False  # a fixed answer, whose examples cannot say whether it is right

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
        return self.examples.attempted or any(criterion.passed for criterion in self.criteria)

    @property
    def verdict(self) -> str:
        if not self.attempted:
            return "○ Not attempted"
        if self.criteria:
            return f"{'✓' if self.fraction == 1 else '✗'} {self.score:g} of {self.points:g} points"
        if self.examples.passed:
            return "✓ The form is right" if self.form_only else "✓ Checks pass"
        return "✗ Not yet"

    def __repr__(self) -> str:
        return repr(self.score)

    def _repr_html_(self) -> str:
        body = f"<strong>{self.verdict}.</strong> "
        if not self.attempted:
            names = ", ".join(f"`{name}`" for name in self.names)
            advice = (
                f"{self.examples.mistake} Complete {names} above, run that cell, then this one."
            )
            return CARD.format(colour=GREY, body=body + as_html(advice))
        body += as_html(self.examples.explanation)
        if self.examples.passed and self.points and not self.criteria:
            body += (
                "Whether the answer is right is decided when it is marked."
                if self.form_only
                else "Hidden tests try more cases from the statement, and decide the marks."
            )
        for criterion in self.criteria:  # which only a master, or Formgrader, has to show
            line = f"{criterion.name}. {criterion.explanation}"
            body += f"<br>{'✓' if criterion.passed else '✗'} {as_html(line)}"
        return CARD.format(colour=GREEN if self.fraction == 1 else ORANGE, body=body)


def as_html(text: str) -> str:
    """Plain text, in which only `backticks` and line breaks mean anything."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text)).replace("\n", "<br>")
