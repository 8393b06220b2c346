"""The marking page, opened as a file. Set TERM_SIZE, as in 250, for a term of full size."""

import csv
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.browser.jupyter import violations
from tests.lms.term import command
from tests.pages.test_feedback import SCRIPT
from tools import lms_samples, simulated, written
from tools.simulated import hand_in, solved

TERM_SIZE = int(os.environ.get("TERM_SIZE", 12))
WINDOW = {"width": 1280, "height": 720}
FITS = """[document.documentElement, answer, side].every(
    each => each.scrollHeight <= each.clientHeight && each.scrollWidth <= each.clientWidth)"""


@pytest.fixture(scope="module")
def twenty(tmp_path_factory):
    """A course in which twenty different answers to Q2.1 wait, and the page's address."""
    course = simulated.new_course(tmp_path_factory.mktemp("twenty"), "quizzes")
    for seed in range(20):
        notebook = simulated.filled("quizzes", {"line_proof": written.typed("line_proof", seed)[0]})
        hand_in(course, f"student{seed:02}", "quizzes", {"quizzes.ipynb": notebook})
    assert "20 to mark, 20 different" in command(course, "marking", "quizzes")
    sent = shutil.copy(course / "reports/quizzes/marking.html", tmp_path_factory.mktemp("sent"))
    return course, Path(sent).as_uri()


@pytest.fixture
def desk(browser):
    """A marker's browser, offline, which enforces the page's policy on scripts."""
    with browser.new_context(viewport=WINDOW, offline=True) as context:
        yield context.new_page()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_twenty_answers_are_marked_by_keyboard_alone(desk, twenty, tmp_path):
    course, address = twenty
    desk.goto(address)
    assert "student0" not in desk.content()
    for number in range(20):
        assert f"Answer {number + 1} of 20" in desk.inner_text("#status") and desk.evaluate(FITS)
        assert len(keys := written.keys_for(desk)) <= 4
        press(desk, *keys)
    assert "all are marked" in desk.inner_text("#status")
    said = command(course, "marking", "quizzes", written.download(desk, tmp_path))
    assert "Marks taken: 20." in said and "Nothing waits" in said
    totals = [float(row["total"]) for row in rows(course / "reports/quizzes/grades.csv")]
    assert totals == [len(written.typed("line_proof", seed)[1]) for seed in range(20)]


def test_work_and_comments_survive_a_closed_tab(desk, twenty, tmp_path):
    desk.goto(twenty[1])
    press(desk, "1", "c")
    desk.keyboard.type('=w2 may be 0, "a1"')
    press(desk, "Enter", "m", "9", "Enter")  # which is above the points, and so stays
    assert "Answer 2 of 20" in desk.inner_text("#status")
    press(desk, "Backspace", *"2.5", "Enter", "3", "q")
    again = desk.context.new_page()
    desk.close()
    again.goto(twenty[1])
    assert "Answer 3 of 20" in again.inner_text("#status")
    press(again, "Enter", "ArrowLeft", "2")
    marks = [
        (r["mark"], r["ticked"], r["comment"]) for r in rows(written.download(again, tmp_path))
    ]
    comment = '\'=w2 may be 0, "a1"'
    assert marks == [("1", "1", comment), ("2.5", "", ""), ("2", "2 3", comment)]


def test_students_text_is_inert_and_the_page_is_accessible(page, course):
    breaking_out = f"</template></script></textarea>{SCRIPT} [a](javascript:alert(3))"
    drawing = b'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(4)"/>'
    notebook = solved(
        "quizzes",
        line_proof=f"{breaking_out} $\\text{{{SCRIPT}}}$ ![x](d.svg) <p id=data> <form id=mark>",
        angle_between=f"print({breaking_out!r})\nfrom absent import angle_between",
    )
    files = {
        "d.svg": drawing,
        "e.svg": drawing,
        "p.html": SCRIPT.encode(),
        "p.pdf": SCRIPT.encode(),
    }
    files |= {"p.jpg": written.photo(1, 200), 'x."><img src=x onerror=alert(5)>': b"x"}
    hand_in(course, "a", "quizzes", {"quizzes.ipynb": notebook} | files)
    command(course, "marking", "quizzes")
    alerts, seen = [], []
    page.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.dismiss()))
    page.goto((course / "reports/quizzes/marking.html").as_uri())  # without the policy's help
    while "to go" in page.inner_text("#status"):
        press(page, "s")
        seen.append(page.inner_text("#answer"))
        assert page.locator("#answer :is(script, form, iframe, [id], [onerror])").count() == 0
        assert violations(page) == []
        press(page, "Enter")
    assert alerts == [] and len(seen) == 4 and "may have worked for the student" in seen[0]
    assert breaking_out in seen[0] and breaking_out in seen[1]
    assert {path.suffix for path in course.glob("reports/*/marking-files/*")} == {".txt", ".jpg"}


def test_a_term_goes_from_canvas_through_three_markers_to_the_sheet(browser, course, run, tmp_path):
    work, totals = zip(*map(written.student, range(TERM_SIZE)), strict=True)
    work, late = [*work, {}], range(1, TERM_SIZE, 8)  # and one who hands in nothing
    with open(course / "nbgrader_config.py", "a") as file:
        file.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    download = lms_samples.download("canvas", work, tmp_path / "all.zip", late=late)
    run(course, "coursepack", "grade", "quizzes", download)
    (excused,) = course.glob("submitted/*_5001")
    command(course, "late", "quizzes", excused.name, "--waive")
    command(course, "marking", "quizzes")

    returned = []
    for share in "123":
        home = tmp_path / share
        shutil.copytree(course / "reports/quizzes/marking-files", home / "marking-files")
        shutil.copy(course / "reports/quizzes/marking.html", home)
        with browser.new_context(viewport=WINDOW, offline=True) as context:
            page = context.new_page()
            page.goto((home / "marking.html").as_uri())
            for field, text in [
                ("#marker", f"marker {share}"),
                ("#shares", "3"),
                ("#share", share),
            ]:
                page.fill(field, text)
                press(page, "Enter")
            assert written.mark_all(page)
            returned.append(written.download(page, home))
    said = command(course, "marking", "quizzes", *returned)
    assert re.fullmatch(r"Marks taken: \d+. There already: 0.\nNothing waits.*\n", said)

    sheet = lms_samples.sheet("canvas", len(work), tmp_path / "sheet.csv", maximum=20)
    command(course, "export", "quizzes", sheet, "--out", course / "marks.csv")
    expected = [0 if n in late[1:] else round(0.4 * total, 2) for n, total in enumerate(totals)]
    assert lms_samples.filled("canvas", course / "marks.csv") == [*expected, None]
    with zipfile.ZipFile(course / "marks-feedback.zip") as archive:
        pages = [archive.read(name) for name in archive.namelist()]
    assert len(pages) == TERM_SIZE and not any(b"not marked yet" in page for page in pages)
