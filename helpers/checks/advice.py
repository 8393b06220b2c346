"""What Python's commonest error messages mean for a beginner."""

import re

ADVICE = {
    "not be broadcast|shape mismatch": (
        "Two shapes do not line up. Print them, and remember that `[:, None]` makes a column."
    ),
    "matmul:|not aligned": (
        "The sizes in a product do not match. Does your code assume a fixed number of features?"
    ),
    "truth value of an array": "`if` decides once, not for each element. `np.where` does that.",
    "arrays can be converted to Python scalars": "`math` takes one number, not an array.",
    r"for \^:|bitwise_xor|expecting bool or Boolean": "A power is written `**`, not `^`.",
    "ufunc does not support argument": "SymPy needs its own functions: `sp.log`, not `np.log`.",
    "ZeroDivisionError": "Which of the inputs that the statement allows makes a divisor 0?",
    "object is not callable": "Is a `*` missing before a bracket?",
    "name '[A-F]+' is not defined": "Letters need quotes around them.",
    "name 'sp' is not defined": "This notebook does not import SymPy; NumPy will do.",
    "NameError": "Check the spelling. Functions from other notebooks are not available here.",
}


def advice(error: str) -> str:
    """A fixed sentence, so it can be shown even where the error's own text cannot."""
    return next((f" {text}" for pattern, text in ADVICE.items() if re.search(pattern, error)), "")
