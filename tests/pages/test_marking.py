"""Markers' files become nbgrader's manual marks, and nothing is decided for the markers."""

import csv
import json

import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook

from coursepack.course.folder import open_course
from coursepack.errors import Refusal
from coursepack.gradebook.manual import take_marks
from coursepack.gradebook.markers_files import read_entries
from coursepack.gradebook.rubric import student_code
from coursepack.grading.pipeline import grade
from coursepack.pages.marking import write_marking_page
from tests import ordinary
from tools.simulated import hand_in, mark_by_hand, masters, solved

PROOFS = {"a": "Set the score to zero.", "b": "Set the score to zero.", "c": "It is obvious."}
HEADER = ["student", "question", "answer", "mark", "ticked", "comment", "marker"]


class Term:
    def __init__(self, folder, sandbox):
        self.folder, self.sandbox, self.course = folder, sandbox, open_course(folder)
        for student, proof in PROOFS.items():
            self.hand_in(student, proof)
        page = folder / "marking.html"
        (pile,) = write_marking_page(self.course, "quizzes", self.grade(), page)
        self.page = BeautifulSoup(page.read_bytes(), "html.parser")
        self.codes = {student: code for code, group in pile.students.items() for student in group}

    def hand_in(self, student, proof):
        notebook = solved("quizzes", line_proof=proof)
        hand_in(self.folder, student, "quizzes", {"quizzes.ipynb": notebook})

    def grade(self):
        return grade(self.course, "quizzes", self.sandbox)

    def row(self, student, mark, marker, ticked="", comment=""):
        code = student_code(student)
        return [code, "line_proof", self.codes[code], mark, ticked, comment, marker]

    def take(self, *rows, overrule=False):
        with open(self.folder / "marks.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([HEADER, *rows])
        self.grade()
        entries = read_entries([self.folder / "marks.csv"], self.course.masters("quizzes"))
        return take_marks(self.course, "quizzes", entries, overrule)

    def totals(self):
        return [each.total for each in self.grade()]

    def comment(self, student, cell="line_proof"):
        with Gradebook(f"sqlite:///{self.folder}/gradebook.db") as book:
            return book.find_comment(cell, "quizzes", "quizzes", student).manual_comment


@pytest.fixture
def term(course, why_unconfined):
    return Term(course, not why_unconfined)


def test_identical_answers_are_marked_once_and_ticked_lines_reach_the_feedback(term):
    (question,) = json.loads(term.page.select_one("#data").string)["questions"]
    assert sorted(len(each["students"]) for each in question["answers"]) == [1, 2]
    rows = [term.row(s, 2, "one", "1 3", "'- Vertical?") for s in "ab"] + [term.row("c", 0, "two")]
    assert (term.take(*rows).written, term.totals()) == (3, [43, 43, 41])
    text = BeautifulSoup(
        (term.folder / "feedback/a/quizzes/quizzes.html").read_bytes(), "html.parser"
    ).text
    assert "✓ sets the score to zero" in text and "Vertical?" in text
    assert "covers the vertical case" not in text and "'-" not in text
    before = term.comment("a")
    assert (term.take(*rows).same, term.comment("a")) == (3, before)


def test_the_second_test_of_an_answer_shows_that_answer_and_its_model(tmp_path, why_unconfined):
    second = ordinary.asserts("second", "", "assert double(4) == 8")
    other = ordinary.answer("other", "other = 1")
    course = open_course(ordinary.new_course(tmp_path, *ordinary.DOUBLING, second, other))
    ordinary.submit(tmp_path, "s", double="from absent import double", other="other = 777")
    standings = grade(course, "hw", not why_unconfined)
    _, pile = write_marking_page(course, "hw", standings, tmp_path / "marking.html")
    (shown,) = (BeautifulSoup(page, "html.parser").text for page in pile.answers.values())
    assert "from absent import double" in shown and "777" not in shown
    guides = BeautifulSoup((tmp_path / "marking.html").read_bytes(), "html.parser").select(".guide")
    assert "2 * x" in guides[1].text


def test_markers_who_disagree_are_listed_and_a_marker_may_think_again(term):
    mark_by_hand(term.folder, "c", "line_proof", 1, "From Formgrader.")
    taken = term.take(
        term.row("a", 1, "one"),
        term.row("a", 2, "two"),
        term.row("b", 1, "one", "1", "Hmm."),
        term.row("c", 0, "one"),
    )
    assert term.totals() == [None, 42, 42]
    assert "one gives 1" in taken.left[0] and "two gives 2" in taken.left[0]
    assert "Formgrader gave 1" in taken.left[1]
    assert "one gave 1" in term.take(term.row("b", 3, "two")).left[0]
    assert term.take(term.row("b", 2.5, "one", "", "Better.")).left == []
    term.take(term.row("c", 0, "lecturer", "", "Not a proof."), overrule=True)
    assert term.totals() == [None, 43.5, 41]
    assert [term.comment(s) for s in "bc"] == ["Better.", "From Formgrader.\n\nNot a proof."]


def test_a_mark_for_an_answer_that_has_changed_is_listed(term):
    plain = ["c", "Q2.1", "", 1, "", "", ""]
    term.take(plain)
    for student in "bc":
        term.hand_in(student, "Something else.")
    taken = term.take(term.row("a", 3, "one"), term.row("b", 3, "one"), plain)
    assert term.totals() == [44, None, None]
    assert [line[0] for line in taken.left if "changed" in line] == ["b", "c"]


def test_a_comment_waits_with_its_mark_when_the_answer_changes(term):
    term.take(term.row("c", 0, "one", comment="Nothing is obvious."))
    page = term.folder / "feedback/c/quizzes/quizzes.html"
    term.grade()
    assert "Nothing is obvious." in page.read_text()
    term.hand_in("c", "A longer argument.")
    term.grade()
    assert "Nothing is obvious." not in page.read_text()


def test_a_disagreement_that_was_settled_needs_no_settling(term):
    rivals = term.row("c", 1, "one"), term.row("c", 2, "two")
    assert term.take(*rivals).disputed
    term.take(term.row("c", 1.5, "chair"), overrule=True)
    assert not (taken := term.take(*rivals)).disputed and "chair's 1.5 stands" in taken.left[0]


def test_a_spreadsheet_overrides_an_automatic_mark(term, run):
    text = "Second marking\r\n\r\nStudent;Question;Mark;Comment\r\nA;q1.2;1,5;Rounded.\r\n;;;\r\n"
    (term.folder / "mine.csv").write_text(f"{text}a;line_proof;3;\r\nnobody;Q1.2;1;", "utf-8-sig")
    said = run(term.folder, "coursepack", "marking", "quizzes", "mine.csv")
    assert "Marks taken: 2." in said and "has the id 'nobody'" in said
    assert term.totals()[0] == 42.5 and term.comment("a", "norms") == "Rounded."


def test_a_faulty_file_is_refused_whole_with_all_its_faults(term):
    rows = [term.row("a", 1, ""), term.row("b", 4, ""), term.row("c", "1-May", "")]
    rows += [term.row("c", 1, "", "7"), ["a", "Q9", "", 1, "", "", ""]]
    with pytest.raises(Refusal, match="row 2.*above the 3.*row 3.*1-May.*row 4.*'7'.*row 5.*Q9"):
        term.take(*rows)
    assert term.totals() == [None] * 3


def test_a_file_is_read_as_a_spreadsheet_saves_it_but_never_as_nothing(tmp_path):
    path, header = tmp_path / "mine.csv", "student\tnotebook\tquestion\tmark\r\n"
    path.write_text(f"{header}e\u0301\t\tQ2.1\t1,5\r\n", "utf-16")
    (entry,) = read_entries([path], masters("quizzes"))
    assert (entry.student, entry.question.id, entry.mark) == ("\u00e9", "line_proof", 1.5)
    for rows, cause in [("", "holds no marks"), ("a\tquiz\tQ2.1\t1", "'quiz' is not in this")]:
        path.write_text(header + rows)
        with pytest.raises(Refusal, match=cause):
            read_entries([path], masters("quizzes"))
