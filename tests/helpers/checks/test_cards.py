"""The checking library, as a student meets it in a kernel."""

import linecache

import numpy as np
import pytest
import sympy as sp

from helpers import checks
from helpers.checks.reading import as_data

CHECK = """
@checks.exercise("0.0", points=3, banned=("expit",))
def check(double):
    with checks.examples():
        checks.equal(double([1.0, 3.0]), [2, 6], {"That squares them.": [1, 9]})
    with checks.criterion("Positive", 2):
        checks.equal(double([0.25, 7.5]), [0.5, 15])
        checks.unchanged()
    with checks.criterion("Negative"):
        checks.equal(double([-4.5]), [-9])
"""


def result(answer):
    linecache.cache["<answer>"] = (0, None, answer.splitlines(keepends=True), "<answer>")
    notebook = {"__name__": "__main__", "checks": checks, "np": np}
    exec(compile(answer, "<answer>", "exec"), notebook)
    exec(CHECK, notebook)
    return notebook["check"].run()


@pytest.mark.parametrize(
    ("answer", "score", "says"),
    [
        ("double = lambda x: [2 * v for v in x]", "3.0", "3 of 3 points"),
        ("double = lambda x: 2 * x + 0 / (1 + np.exp(x + 1000))", "3.0", "3 of 3 points"),
        ("double = lambda x: 2 * abs(x)", "2.0", "✗ Negative"),
        (
            "double = lambda x: x**2",
            "0.0",
            "<code>double([1.0, 3.0])</code> gave <code>[1.0, 9.0]</code>",
        ),
        ("double = lambda x: x**2", "0.0", "That squares them."),
        ("def double(x):\n    x *= 2\n    return x", "1.0", "changes an array"),
        ("def double(x):\n    2 * x", "0.0", "Is a <code>return</code> missing?"),
        ("double = lambda x: 2 * x[:, None]", "0.0", "wrong shape"),
        ("def double(x):\n    return x[5]", "0.0", "at the line <code>return x[5]</code>"),
        ("def double(x):\n    raise NotImplementedError()", "0.0", "Not attempted"),
        ("duble = lambda x: 2 * x", "0.0", "<code>double</code> is not defined"),
        ("double = lambda x: (2 * v for v in x)", "3.0", "3 of 3 points"),
        ("double = lambda x: x^2", "0.0", "A power is written"),
        ("double = lambda x: 2 * x if x > 0 else 0", "0.0", "not for each element"),
        ("def double(x):\n    return 2 * x,", "0.0", "6.0],)</code>"),
        ("def double(x):\n    return 2 * x,", "0.0", "stray comma"),
        ("double = lambda x: (2 * x).copy", "0.0", "has not been called"),
        ("double = lambda x: 2 * x\ndouble = double(np.ones(2))", "0.0", "is not a function"),
        ("double = lambda x: '<b>'", "0.0", "&lt;b&gt;"),
    ],
)
def test_the_card_and_the_score(capsys, answer, score, says):
    card = result(answer)
    assert repr(card) == score and says in card._repr_html_()
    assert capsys.readouterr().err == ""  # nbgrader would score that 0


@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import expit as double",
        "from scipy.special import expit as e\nh = lambda x: e(x)\ndouble = lambda x: h(x)",
        "import scipy.special as s\ndouble = lambda x: 2 * x + 0 * s.expit(x)",
        "def double(x):\n    from scipy import special\n    return 2 * x + 0 * special.expit(x)",
        "def double(x):\n    from scipy.special import expit as e\n    return [e(v) for v in x]",
        "def double(x):\n    import scipy.special\n    return scipy.special.expit(x)",
        "from scipy.special import expit\ndef double(x, f=expit): return f(x)",
        "from scipy.special import expit\ndouble = (lambda f: lambda x: f(x))(expit)",
        "import scipy\nclass A:\n    def f(_, x): return scipy.special.expit(x)\ndouble = A().f",
    ],
)
def test_a_banned_library_function_earns_nothing(source):
    card = result(source)
    assert card.score == 0 and "build it from NumPy" in card.examples.mistake


@pytest.mark.parametrize(
    "source",
    [
        "expit = lambda x: 2 * x\ndouble = lambda x: expit(x)",
        "import scipy.special as s\nexpit = abs\ndouble = lambda x: 2 * x + expit(s.logit(0.5))",
        "def double(x):\n    from scipy.special import expit, logit\n    return 2 * x + logit(0.5)",
        "from scipy.special import expit\ndef double(x):\n    expit = 2\n    return expit * x",
        "import scipy\nclass A: expit = 2\ndouble = lambda x: A.expit * x + scipy.special.erf(0)",
    ],
)
def test_a_students_own_thing_may_share_a_banned_name(source):
    assert result(source).score == 3


@pytest.mark.parametrize(
    ("got", "says"),
    [
        (([1.5, 2.0], 0.33), "rounding"),
        (([1.5, 2.0], 7.0), "not right"),
        (([9.0, 2.0], 0.33), "not right"),
        (([1.5, 2.0], 0.3), "not right"),
        (([1.5, 2.0], None), "Result 2 is not a number"),
        (([1.5], 1 / 3), "Result 1 has the wrong shape"),
    ],
)
def test_a_general_message_is_true_of_the_whole_pair(got, says):
    @checks.exercise("0.0", points=1)
    def check(pair):
        with checks.examples():
            checks.equal(pair(), ([1.5, 2.0], 1 / 3))

    assert says in check.mark({"pair": as_data(lambda: got)}).examples.mistake


@pytest.mark.parametrize(
    ("got", "says"),
    [
        (np.array([3.0, 4.0]), "That is one array. The statement asks for 2 results"),
        ((5.0, np.array([3.0, 4.0])), "wrong order"),
        ((5.0, 5.0), "should be a list or an array of 2 numbers"),
    ],
)
def test_a_line_in_the_wrong_form_is_told_what_is_wrong(got, says):
    @checks.exercise("0.0", points=1)
    def check(line):
        with checks.examples():
            checks.boundary(line())

    assert says in check.mark({"line": as_data(lambda: got)}).examples.mistake


def test_one_array_may_hold_several_results_but_is_named_if_its_rows_are_not_them():
    @checks.exercise("0.0", points=1)
    def check(pair):
        with checks.examples():
            checks.equal(checks.parts(pair(), 2)[0], np.eye(2))

    assert check.mark({"pair": as_data(lambda: np.array([np.eye(2)] * 2))}).score == 1
    assert "one array" in check.mark({"pair": as_data(lambda: np.eye(2))}).examples.mistake


def test_the_messages_of_hidden_criteria_hold_no_values():
    card = result("def double(x):\n    if x[0] != 1: raise ValueError(x)\n    return 2 * x")
    assert card.score == 0 and not any("4.5" in criterion.mistake for criterion in card.criteria)


def test_a_check_without_examples_keeps_its_criteria_hidden_and_whole():
    @checks.exercise("0.0", points=2)
    def check(value):
        for name in "ab":
            with checks.criterion(name):
                checks.equal(value, name)

    assert check.mark({"value": "b"}).score == 1
    assert check.mark({"value": "b"}, hidden=False).criteria == ()


def test_formulas_are_compared_by_value():
    x = sp.Symbol("x", positive=True)
    formula = checks.formula(as_data(sp.Derivative(sp.sin(x) ** 2, x)), "x")
    np.testing.assert_allclose(formula([-1.2, 0.3]), np.sin([-2.4, 0.6]))
