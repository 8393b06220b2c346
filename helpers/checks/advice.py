"""What Python's commonest error messages mean for a beginner.

An error seldom has only one cause, so each sentence says what is certain, and asks the rest.
"""

import re

ADVICE = {
    "not be broadcast|shape mismatch": (
        "Two shapes do not line up. Print them: NumPy matches their axes from the right."
    ),
    "matmul:|not aligned": (
        "The sizes in a product do not match. Print both shapes, then check the order, any "
        "transpose, and that nothing assumes a fixed number of features."
    ),
    "truth value of an array": (
        "Python's `if`, `and`, `or`, `max` and `min` decide once, not for each element. NumPy has "
        "`np.where`, `&`, `|`, `np.maximum` and `np.minimum`."
    ),
    "arrays can be converted to Python scalars": (
        "`math` takes one number, not an array, and so do `float` and `int`."
    ),
    r"for \^:|bitwise_xor": "A power is written `**`, not `^`.",
    "expecting bool or Boolean": "SymPy reads `^`, `&` and `|` as logic. A power is written `**`.",
    "ufunc does not support argument . of type (?!NoneType)[A-Z]": (
        "A SymPy symbol has reached a NumPy function. In a formula, write `sp.` for `np.`. "
        "Elsewhere, is a name left over from an earlier exercise?"
    ),
    "NoneType": (
        "Something here is `None`, which is what a function gives without a `return`. So do "
        "`append`, `sort` and `shuffle`, which work in place."
    ),
    "ZeroDivisionError": "Which of the inputs that the statement allows makes a divisor 0?",
    "'Axes' object has no attribute '[xy]l": "On an Axes it starts with `set_`: `ax.set_xlabel`.",
    "has no attribute 'ln'": "NumPy's natural logarithm is `np.log`.",
    "module 'matplotlib' has no attribute": "`plt` should be `matplotlib.pyplot`.",
    "converted to a scalar index": (
        "An array stands where one whole number should. `np.max` takes an axis second; "
        "`np.maximum` compares two arrays."
    ),
    "as a data type": "Is a shape missing its own brackets, as in `np.zeros((2, 3))`?",
    "'(int|numpy.int64)' object is not iterable": "To count up to `n`, loop over `range(n)`.",
    r"operand type.*'list'|multiply sequence": "A list does no arithmetic; an `np.array` does.",
    "object is not callable": (
        "A round bracket follows something that is not a function. Is a `*` missing, should the "
        "bracket be square, or has a function's name been reused? After a line such as "
        "`plt.xlabel = 'x'`, a library's function is gone until the kernel restarts."
    ),
    "name '[A-F]+' is not defined": "Letters need quotes around them, if they are a choice.",
    r"leading zeros|name '[A-Za-z]+\d{4}\w*' is not defined": "If that is an id, put it in quotes.",
    "name '(sp|plt)' is not defined": "The notebook's first cell shows which libraries it imports.",
    "name '(sqrt|exp|e|log|ln|pi|sin|cos|mean)' is not defined": (
        "Python by itself knows little maths. NumPy has `np.sqrt`, `np.exp`, `np.log` (the natural "
        "logarithm), `np.pi` and more. In a SymPy formula, write `sp.` for `np.`."
    ),
    r"invalid character '.' \(U": (
        "Text that is copied from a page has signs that Python cannot read. Type that one yourself."
    ),
    "NameError": (
        "A name has no value. Is it spelt as it was defined, in a cell of this notebook that has "
        "been run?"
    ),
}


def advice(error: str) -> str:
    """A fixed sentence, so it can be shown even where the error's own text cannot."""
    return next((f" {text}" for pattern, text in ADVICE.items() if re.search(pattern, error)), "")
