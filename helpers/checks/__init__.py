"""The checks under each exercise. `docs/exercises.md` shows how to write one."""

from helpers.checks import accidents
from helpers.checks.by_hand import near, own
from helpers.checks.compare import equal, forgive, that, unchanged
from helpers.checks.forms import boundary, choice, formula, numbers, parts, plot, vector
from helpers.checks.marking import criterion, examples, exercise
from helpers.checks.papers import Draw, Given, identity, problem, worked
from helpers.checks.status import preview, progress, unlocked
from helpers.checks.typeset import products, table, terms, tex

__all__ = [
    "boundary",
    "near",
    "own",
    "Draw",
    "Given",
    "identity",
    "problem",
    "worked",
    "products",
    "table",
    "terms",
    "tex",
    "choice",
    "criterion",
    "equal",
    "examples",
    "exercise",
    "forgive",
    "formula",
    "numbers",
    "parts",
    "plot",
    "preview",
    "progress",
    "that",
    "unchanged",
    "unlocked",
    "vector",
]

accidents.watch()
