"""The class report as the way in: its list of students, and the pairs that are worth a look."""

from urllib.parse import unquote

from bs4 import BeautifulSoup

from coursepack.grading.verdict import Shown
from coursepack.grading.wording import unusual_wording
from tests.lms.term import POINT_AN_HOUR, Term, work
from tools import simulated
from tools.simulated import hand_in


def report(term):
    term("grade", "week1")
    return BeautifulSoup((term.root / "reports/week1/class.html").read_bytes(), "html.parser")


def test_every_student_is_listed_and_every_link_leads_to_their_own_work(tmp_path):
    term, odd = Term(tmp_path), "é #1 50%?"
    term.set(POINT_AN_HOUR)
    term("due", "week1", "2026-03-01 12:00")
    hand_in(tmp_path, odd, "week1", work() | {"timestamp.txt": b"2026-03-01 14:00 UTC"})
    hand_in(tmp_path, "broken", "week1", {"sums.ipynb": b"", "timestamp.txt": b"2026-03-01"})
    page = report(term)
    rows = page.select("tr[id]")
    assert [[cell.get_text(strip=True) for cell in row("td")[:5]] for row in rows] == [
        ["broken", "unreadable", "", "", ""],
        [odd, "graded", "8", "2.00 hours", "2"],
    ]
    for row, student in zip(rows, ["broken", odd], strict=True):
        links = [tmp_path / "reports/week1" / unquote(link["href"]) for link in row("a")]
        assert [link.resolve(strict=True) for link in links] == [
            tmp_path / f"feedback/{student}/week1/sums.html",
            tmp_path / f"submitted/{student}/week1",
        ]
        assert not any(sign in link["href"] for link in row("a") for sign in "#?")
    places = [unquote(link["href"][1:]) for link in page.select("a[href^='#']")]
    assert "student-broken" in places and all(page.find(id=place) for place in places)


def test_a_pair_is_pointed_out_but_what_many_write_alike_is_not(tmp_path):
    term = Term(tmp_path)
    remark = "x = 1  # after a long walk I saw that nothing but {} could ever be right here"
    groups = {
        "pair": [remark.format("one"), remark.format(" one ")],
        "tutorial": [remark.format("unity")] * 4,
        "alone": [remark.format("this")],
        "right": ["x = 1  # the answer"] * 2,
        "slip": ["x = 2"] * 2,
    }
    for name, answers in groups.items():
        for number, answer in enumerate(answers):
            hand_in(tmp_path, f"{name}{number}", "week1", work(answer))
    (item,) = report(term).find("h3", string="Worth a look").find_next("ul")("li")
    assert item.get_text().startswith("pair0 and pair1 wrote the same unusual answer")
    assert term.column("total")["pair0"] == "10"


def test_right_code_and_short_proofs_are_never_evidence():
    for notebook in simulated.NOTEBOOKS:
        for answer in (each for bank in simulated.bank(notebook).values() for each in bank):
            if not answer.says and "#" not in answer.code:
                cells = [Shown(0, "code", answer.code)]
                assert not unusual_wording(simulated.master(notebook), cells, False), answer.code
    formulas = "Set the score to zero: " + " ".join(
        [r"$x_2 = a x_1 + c \text{ for all of them}$"] * 9
    )
    prose = " ".join(["we walk along the line"] * 7)
    found = [
        unusual_wording(simulated.master("quizzes"), [Shown(0, "markdown", text)], False)
        for text in (formulas, prose)
    ]
    assert [bool(each) for each in found] == [False, True]


def test_a_mistake_that_a_marker_forgave_is_not_counted(tmp_path):
    term = Term(tmp_path)
    hand_in(tmp_path, "wrong", "week1", work("x = 2"))
    hand_in(tmp_path, "forgiven", "week1", work("y = 1"))
    assert "NameError" in report(term).get_text()
    (tmp_path / "mine.csv").write_text("student,question,mark\nforgiven,x_test,10\nwrong,x_test,0")
    term("marking", "week1", tmp_path / "mine.csv")
    text = report(term).get_text()
    assert "AssertionError" in text and "NameError" not in text
    pages = {s: term.root / f"feedback/{s}/week1/sums.html" for s in ("wrong", "forgiven")}
    assert [s for s in pages if "marker changed" in pages[s].read_text()] == ["forgiven"]
