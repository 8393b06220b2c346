"""What the rest of a notebook may ask about the exercises done so far."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from IPython.display import display

from helpers.checks import history
from helpers.checks.accidents import NO_SET_UP, RUN_ABOVE, set_up_skipped, why_undefined
from helpers.checks.plots import figure_of
from helpers.checks.reading import undisturbed
from helpers.checks.result import as_html, listed, listed_names
from helpers.checks.running import as_written, latest
from helpers.checks.screen import note, show, watched

# An exercise's number, title, points, kind ("check", "written" or "assert"), and section to reread.
Entry = tuple[str, str, float, str, str]


def unlocked(*numbers: str) -> bool:
    """Whether these exercises pass their examples. If not, say which are waiting."""
    if not watched():
        return True
    waiting = [n for n in numbers if not (n in latest and latest[n].current and latest[n].works)]
    if not waiting:
        return True
    one = len(waiting) == 1
    text = f"Exercise {waiting[0]} unlocks" if one else f"Exercises {listed(waiting)} unlock"
    text += " this cell."
    lent = {n: latest[n].result for n in waiting if n in latest and latest[n].current}
    lent = {n: result for n, result in lent.items() if result.lent and result.examples.passed}
    if len(lent) < len(waiting):
        text += f" Pass {'its check' if one else 'their checks'}, then run this again."
    for number, result in lent.items():
        text += (
            f"\nThe check of {number} borrowed {listed_names(result.lent)}, but this cell needs "
            f"your own. Get that to pass, then check {number} again."
        )
    if changed := [n for n in waiting if n in latest and not latest[n].current]:
        text += f"\nCode that {listed(changed)} rests on has changed since it was last checked."
    if any(n not in latest or latest[n].result.halt for n in waiting):
        text += f"\nPassed already, before the kernel restarted? {RUN_ABOVE}"
    note(text)
    return False


def preview(draw: Callable[[], Any], alt: str) -> None:
    """Show the figure that a plotting exercise returns, right or wrong."""
    caller = inspect.stack(0)[1].frame
    figure = None
    try:
        with undisturbed(), as_written(caller.f_globals):
            left_over = getattr(draw, "__name__", "") in history.corrections()
            figure = None if left_over else figure_of(draw())
            if figure:
                return show(figure, alt)
    except NameError as error:
        return note(NO_SET_UP if set_up_skipped(caller.f_code) else why_undefined(str(error.name)))
    except Exception:  # the card above has already said what went wrong
        pass
    note("Your figure will appear here once your function returns one.")


def progress(outline: Sequence[Entry] = (), practice: bool = False) -> None:
    """Show a table of the exercises in `outline`, or else of those whose checks have run."""
    if not outline:
        results = [checked.result for checked in latest.values()]
        results.sort(key=lambda result: [part.zfill(3) for part in result.number.split(".")])
        outline = [(r.number, listed_names(r.names), r.points, "check", "") for r in results]
    numbers = [number for number, _, _, kind, _ in outline if kind == "check"]
    found = {n: latest[n].result for n in numbers if n in latest and latest[n].current}

    rows = [["Exercise", "Points", "Latest check", "Reread"]]
    for number, title, points, kind, section in outline:
        result = found.get(number)
        if kind == "written":
            verdict = "Compare with the worked solution" if practice else "A person marks this"
        elif kind == "assert":
            verdict = "See its own cell"
        elif result:
            verdict = result.verdict
        else:
            verdict = "○ Changed since its check" if number in latest else "○ Not run"
        weak = result and result.attempted and not result.halt and result.fraction < 1
        rows.append([f"{number} {title}", f"{points:g}", verdict, section if weak else ""])
    if not (practice and any(row[-1] for row in rows[1:])):
        rows = [row[:-1] for row in rows]

    passed = sum(result.fraction == 1 for result in found.values())
    possible = sum(points for _, _, points, kind, _ in outline if kind == "check")
    if practice:
        score = sum(result.score for result in found.values())
        summary = f"You have {score:g} of the {possible:g} points that the checks can give."
    else:
        summary = f"{passed} of the {len(numbers)} checks pass."
        if possible and not any(result.criteria for result in found.values()):
            summary += " That is not a mark: hidden tests decide those, after you hand in."
    if not numbers or any(n not in found or found[n].halt for n in numbers):
        summary += "\nTo bring every check up to date, run all the cells."
    html = f"<table>{_row('th', rows[0])}{''.join(_row('td', row) for row in rows[1:])}</table>"
    display({"text/html": f"{html}<p>{as_html(summary)}</p>", "text/plain": summary}, raw=True)


def _row(tag: str, texts: list[str]) -> str:
    cells = (f'<{tag} style="text-align: left">{as_html(text)}</{tag}>' for text in texts)
    return f"<tr>{''.join(cells)}</tr>"
