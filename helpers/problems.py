"""The numbers of each student's problem sheet.

They are built so that no paper is degenerate. Students hold papers drawn by this code: to change a
function's name, its options or the order of its draws is to change their numbers.
"""

import itertools
import math

import numpy as np

from helpers import problem_pictures as pictures
from helpers.checks import Draw, Given, problem, table, tex
from helpers.criteria.problems import followed  # noqa: F401


def _equations(*pairs: tuple[str, object]) -> str:
    return ", &emsp; ".join(f"${symbol} = {tex(np.asarray(value))}$" for symbol, value in pairs)


def _signs(draw: Draw, count: int) -> np.ndarray:
    return np.array([draw.one([-1, 1]) for _ in range(count)])


def _samples(X: np.ndarray, y: np.ndarray) -> str:
    return table({"sample": range(1, len(y) + 1), "$x_1$": X[:, 0], "$x_2$": X[:, 1], "$y$": y})


@problem
def combination(draw: Draw) -> Given:
    signs = draw.some([(1, -1), (-1, 1), (1, 1)])
    a, b = draw.some(range(1, 7), 3) * signs[:, 0], draw.some(range(1, 6), 3) * signs[:, 1]
    k = draw.one([2, 3, 4])
    return Given(_equations((r"\mathbf{a}", a), (r"\mathbf{b}", b), ("k", k)), a=a, b=b, k=k)


@problem
def angle(draw: Draw) -> Given:
    # These parities keep the vectors from being parallel or orthogonal.
    odd, even, order = [1, 3, 5], [2, 4], draw.some(range(3))
    u = np.array([draw.one(odd), draw.one(odd), draw.one(even)]) * draw.some([-1, 1, 1])
    v = np.array([draw.one(odd), draw.one(even), draw.one(range(1, 6))]) * draw.some([-1, 1, 1])
    u, v = u[order], v[order]
    return Given(_equations((r"\mathbf{u}", u), (r"\mathbf{v}", v)), u=u, v=v)


@problem
def outer(draw: Draw) -> Given:
    a = draw.some(range(2, 7), 2) * draw.some([-1, 1])
    b = draw.some([draw.one([1, 3, 5]), draw.one([2, 4])])
    c = draw.some([1, 3, 5], 2) * draw.some([-1, 1])
    text = _equations((r"\mathbf{a}", a), (r"\mathbf{b}", b), (r"\mathbf{c}", c))
    return Given(text, a=a, b=b, c=c)


@problem
def line(draw: Draw) -> Given:
    a, c = draw.signed(range(2, 5)), draw.signed(range(2, 12))
    point = np.array([draw.signed([2]), draw.signed([2, 4, 6] if c % 2 else [1, 3, 5])])
    text = _equations(("a", a), ("c", c), (r"\mathbf{p}", point))
    return Given(text, pictures.line, a=a, c=c, point=point)


@problem
def slope(draw: Draw) -> Given:
    first, b = draw.some([1, 3, 7, 9], 2) * _signs(draw, 2)
    w, t = np.array([first, draw.signed([2, 4, 5])]), draw.signed([2, 4, 6, 8])
    return Given(_equations((r"\mathbf{w}", w), ("b", b), ("t", t)), w=w, b=b, t=t)


@problem
def distance(draw: Draw) -> Given:
    order = draw.some(range(2))
    w = (np.array([3, 4]) * _signs(draw, 2))[order]
    x = np.array([draw.signed([1, 3, 5]), draw.signed([1, 2, 3, 4])])[order]
    b = draw.signed([2, 4, 6, 8, 10])
    text = _equations((r"\mathbf{w}", w), ("b", b), (r"\mathbf{x}", x))
    return Given(text, pictures.distance, w=w, b=b, x=x)


@problem
def boundary(draw: Draw) -> Given:
    # These parities keep the line off the origin, the axes and the diagonals.
    p = np.array([draw.signed([1, 2, 3]), draw.signed([1, 3])])
    q = p + [draw.signed([1, 3, 5]), draw.signed([2, 4])]
    n = p + [draw.signed([2, 3, 4]), 0]
    p, q, n = np.array([p, q, n])[:, draw.some(range(2))]
    text = _equations((r"\mathbf{p}", p), (r"\mathbf{q}", q), (r"\mathbf{n}", n))
    return Given(text, pictures.boundary, p=p, q=q, n=n)


@problem
def standardising(draw: Draw) -> Given:
    start = draw.one(range(7, 26))
    train = draw.some([start + step + draw.one([0, 5]) for step in range(5)])
    test = start + draw.one([-4, -3, -2, -1, 10, 11, 12, 13])
    listed = ", ".join(f"${value}$" for value in train)
    return Given(f"Training values: {listed}. &emsp; Test value: ${test}$.", train=train, test=test)


@problem
def zero_one(draw: Draw) -> Given:
    w = draw.some([3, draw.one([1, 2, 4])]) * _signs(draw, 2)
    centre = np.array([draw.signed([1, 2]), draw.signed([1, 2])])
    steps = [step for step in itertools.product(range(-2, 3), repeat=2) if step > (0, 0)]
    first, second, third = draw.some(steps, 3) * _signs(draw, 3)[:, None]
    label, order = draw.one([-1, 1]), draw.some(range(5))
    X = (centre + np.array([first, -first, second, third, (0, 0)]))[order]
    y, b = np.array([label, label, -label, *_signs(draw, 2)])[order], -w @ centre
    text = _equations((r"\mathbf{w}", w), ("b", b))
    return Given(f"{text}\n\n{_samples(X, y)}", w=w, b=b, X=X, y=y)


@problem
def perceptron(draw: Draw) -> Given:
    signs = _signs(draw, 2)
    w, b = draw.some(range(5, 10), 2) * signs, draw.signed([2, 4])
    X = draw.some(itertools.permutations([1, 2, 3], 2), 2) * signs * draw.some([-1, 1])[:, None]
    y, z = np.full(2, draw.one([-1, 1])), draw.some([2, 4, 6], 2) * _signs(draw, 2)
    text = _equations((r"\mathbf{w}", w), ("b", b), (r"\mathbf{z}", z))
    return Given(f"{text}\n\n{_samples(X, y)}", w=w, b=b, X=X, y=y, z=z)


@problem
def curve(draw: Draw) -> Given:
    middle = draw.signed(range(2, 8))
    x, p = middle + draw.one(range(2, 6)), draw.one([5, 10, 20, 25, 75, 80, 90, 95]) / 100
    text = f"The curve passes through $({middle},\\ 0.5)$ and $({x},\\ {tex(p)})$."
    return Given(text, pictures.curve, middle=middle, x=x, p=p)


@problem
def derivative(draw: Draw) -> Given:
    w, b = draw.signed([2, 4, 6, 8]), draw.signed([3, 5, 7, 9]) / 10
    x = draw.signed([1, 2, 3]) / 10
    return Given(_equations(("w", w), ("b", b), ("x_0", x)), w=w, b=b, x=x)


@problem
def odds(draw: Draw) -> Given:
    w, b = np.array([draw.one([2, 4, 6]), draw.one(range(3, 16, 2))]) * draw.some([-1, 1]) / 10
    x = draw.one([2, 3, 4])
    pairs = itertools.permutations(range(1, 10), 2)
    alarm, miss = draw.one(pair for pair in pairs if math.gcd(*pair) == 1)
    prices = f"A false alarm costs ${alarm}$, and a miss costs ${miss}$."
    text = _equations(("w", w), ("b", b), ("x_0", x))
    return Given(f"{text}\n\n{prices}", w=w, b=b, x=x, alarm=alarm, miss=miss)


@problem
def likelihood(draw: Draw) -> Given:
    last = draw.one(n for n in range(10, 95, 5) if n != 50)
    p = np.array([*draw.some([20, 30, 40, 60, 70, 80], 3), last]) / 100
    y = np.array([*draw.some([-1, 1, 1]), -1])
    rows = {"sample": np.arange(1, 5), r"$p(y = +1 \mid \mathbf{x})$": p, "$y$": y}
    return Given(table(rows), p=p, y=y)


@problem
def ascent(draw: Draw) -> Given:
    w, b = draw.signed([2, 4, 6]) / 10, draw.signed([1, 3, 5]) / 10
    x, y = draw.some(range(1, 5), 2) * draw.some([-1, 1]), draw.some([-1, 1])
    step_size = draw.one([1, 2, 5]) / 10
    text = _equations(("w", w), ("b", b), (r"\eta", step_size))
    rows = table({"sample": [1, 2], "$x$": x, "$y$": y})
    return Given(f"{text}\n\n{rows}", w=w, b=b, x=x, y=y, step_size=step_size)


@problem
def margins(draw: Draw) -> Given:
    signs, label, order = _signs(draw, 2), draw.one([-1, 1]), draw.some(range(3))
    w, b = draw.some(range(2, 7), 2) * signs / 10, draw.signed([1, 2, 3]) / 10
    X = np.array([draw.some([4, 5, 6], 2), draw.some([2, 3]), [-1, -1]]) * signs * label
    X, y = X[order], np.array([label, -label, -label])[order]
    penalty, score = draw.one([1, 2, 4]), draw.signed(range(3, 26)) / 10
    text = _equations((r"\mathbf{w}", w), ("b", b), (r"\lambda", penalty), ("s", score))
    return Given(f"{text}\n\n{_samples(X, y)}", w=w, b=b, X=X, y=y, penalty=penalty, score=score)


@problem
def circle(draw: Draw) -> Given:
    centre, radius = draw.some(range(1, 5), 2) * _signs(draw, 2), draw.one([2, 3, 4])
    # Sharing no coordinate with the centre keeps the point off the circle.
    z = np.array([draw.one(n for n in range(-5, 6) if n not in (0, c)) for c in centre])
    text = _equations((r"\mathbf{c}", centre), ("r", radius), (r"\mathbf{z}", z))
    return Given(text, pictures.circle, centre=centre, radius=radius, z=z)


@problem
def votes(draw: Draw) -> Given:
    signs = [-1, 1, *_signs(draw, 3)]
    matches = draw.some([0, *draw.some(range(1, 30), 5) * signs]) / 10
    patterns = draw.some([(-1, -1, -1, -1), (1, 1, -1, -1), (1, -1, -1, -1)])
    scores = np.array([draw.some(range(1, 30), 4) * draw.some(row) for row in patterns]) / 10
    j, k = np.array(list(itertools.combinations(range(4), 2))).T
    pairs = table({"class $j$": j, "class $k$": k, "score": matches})
    rows = table({"class": range(4)} | {f"sample {i}": s for i, s in enumerate(scores, 1)})
    text = f"One against one:\n\n{pairs}\n\nOne against all:\n\n{rows}"
    return Given(text, matches=matches, scores=scores)


@problem
def softmax(draw: Draw) -> Given:
    order = draw.some(range(4))
    scores = np.empty(4)
    scores[order] = draw.one(range(800, 1000, 10)) + np.sort(draw.some(range(7), 4)) / 2
    y = order[draw.one(range(3))]
    rows = table({"class": range(4), "score": scores})
    return Given(f"{rows}\n\nThe true class is ${y}$.", scores=scores, y=y)


@problem
def confusion(draw: Draw) -> Given:
    i, j, k = draw.some(range(3))
    rest = [(c, c) for c in [0, 1, 2, *(draw.one(range(3)) for _ in range(4))]]
    true, predicted = draw.some([(i, j), (i, j), (j, k), *rest]).T
    prices = draw.some([1, 2, 4, 5, 10, 11], 3)
    labels = table({"sample": range(1, 11), "true": true, "predicted": predicted})
    text = f"{labels}\n\n{table({'true class': range(3), 'price of a mistake': prices})}"
    return Given(text, true=true, predicted=predicted, prices=prices)
