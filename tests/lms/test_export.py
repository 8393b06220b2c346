import csv
import io
import random
import re
import zipfile
from dataclasses import replace

import pytest

from coursepack.errors import Refusal
from coursepack.lms.columns import Status
from coursepack.lms.export import Mark, export, statuses
from coursepack.lms.intake import import_download
from coursepack.lms.origin import Origin, read_origin
from tools import lms_samples as samples

every_system = pytest.mark.parametrize("system", samples.SYSTEMS)
GRADE = {"canvas": 5, "moodle": 4, "blackboard": 6}


def mark(system, i, fraction=0.5, pages=()):
    origin = Origin(system, samples.key(system, i), samples.name(i), False, attachment="98")
    return Mark(f"s_{i}", origin, fraction, "awaiting manual marks", list(pages))


def saved(rows, encoding="utf-8", start="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return (start + text.getvalue()).encode(encoding)


@pytest.fixture
def run(tmp_path):
    def run(content, marks, assignment="week1", column=None, ungraded=()):
        (tmp_path / "in.csv").write_bytes(content if isinstance(content, bytes) else saved(content))
        sheet, out = tmp_path / "in.csv", tmp_path / "out.csv"
        result = export(sheet, out, assignment, marks, column, ungraded)
        return result, (tmp_path / "out.csv").read_bytes()

    return run


@every_system
def test_a_class_of_100_from_download_to_sheet(tmp_path, system):
    points = random.Random(0).choices(range(81), k=100)
    work = [{"q.ipynb": b"%d" % p} for p in points]
    source = samples.download(system, work, tmp_path / "class.zip")
    import_download(source, "week1", tmp_path / "submitted", tmp_path / "attempts")
    marks = [
        Mark(path.parts[-3], read_origin(path.parent), int(path.read_text()) / 80, "marked", [])
        for path in tmp_path.glob("submitted/*/week1/q.ipynb")
    ]
    sheet = samples.sheet(system, 101, tmp_path / "in.csv", maximum=20)
    result = export(sheet, tmp_path / "out.csv", "week1", marks)
    assert samples.filled(system, tmp_path / "out.csv") == [p / 4 for p in points] + [None]
    assert (result.maximum, len(result.written), len(result.only_in_sheet)) == (20, 100, 1)


@every_system
@pytest.mark.parametrize(
    "form",
    [
        {"lineterminator": "\n"},
        {"lineterminator": "\r", "quoting": csv.QUOTE_ALL},
        {"delimiter": ";", "start": "\ufeffsep=;\r\n"},
        {"delimiter": "\t", "encoding": "utf-16-le", "start": "\ufeff"},
        {"delimiter": "\t", "encoding": "utf-16-be", "start": "\ufeff"},
        {"encoding": "cp1252", "start": "Marks (2026),,\r\nWeek 1,,\r\n,,\r\n\r\n"},
    ],
    ids=str,
)
def test_only_the_marks_change(run, system, form):
    rows = samples.rows(system, 2 if form.get("encoding") == "cp1252" else 6, maximum=15)
    rows[-1].append('said "hello",\nand; left')
    before = saved(rows, **form)
    rows[-1][GRADE[system]] = "7.50"
    last = 1 if form.get("encoding") == "cp1252" else 5
    assert run(before, [mark(system, last)])[1] == saved(rows, **form)


@pytest.mark.parametrize(
    ("system", "text", "value"),
    [
        (
            "moodle",
            "Identificador,Nome,Estado,Nota,Nota máxima,Pode mudar\n"
            'Participante70000,Aluno 000,Enviado,{},"20,00",Sim\n',
            '"10,00"',
        ),
        (
            "moodle",
            "ID;Status;Gruppe;Bewertung;Bestwertung;Änderbar\n"
            "Teilnehmer/in70000;Abgegeben;;{};15;Ja\nTeilnehmer/in7;Abgegeben;;3,5;15;Ja",
            "7,50",
        ),
        ("moodle", "ID,名前,状態,評点,最大評点\n参加者70000,学生 000,提出,{},100.000", "50.00"),
        (
            "canvas",
            "LASTNAME;FIRSTNAME;ID;SIS LOGIN ID;SECTION;Übung (7)\n"
            "POINTS POSSIBLE;;;;;1.000,00\nStudent;000;5000.0;sim_000;A;{}\n",
            "500,00",
        ),
        (
            "blackboard",
            "Apellidos;Nombre;Usuario;Tarea [Puntos totales: 12,5 Puntuación] |7\n"
            "Alumno;000;SIM_000;{}\n",
            "6,25",
        ),
        ("blackboard", "Username,A [b] [Total Pts: 1000] |7\nsim_000,{}", "500.00"),
        ("blackboard", 'Username,"A [Total Pts: 1,000 Score] |7"\nsim_000{}\n', ",500.00"),
    ],
)
def test_other_languages_and_shapes(run, system, text, value):
    # Under blind marking, Moodle's download has its word for "participant" as the name.
    blind = replace(mark(system, 0).origin, name=re.search(r"\n(\D*)", text)[1])
    marks = [replace(mark(system, 0), origin=blind)]
    assert run(text.format("").encode(), marks)[1] == text.format(value).encode()


def test_a_participants_row_is_never_taken_for_the_header(run):
    rows = samples.rows("moodle", 3)
    rows[1][5], rows[2][4] = "n/a", "3.50"
    with pytest.raises(Refusal, match="maximum marks unchanged"):
        run(rows, [mark("moodle", 2)])


def test_utf_8_with_rare_characters_is_still_utf_8(run):
    rows = samples.rows("moodle", 7)
    rows[1][1] = "咀蹭钵觉" * 3
    assert run(rows, [mark("moodle", 1), mark("moodle", 2)])[0].written == ["s_1", "s_2"]


def test_an_accent_stored_apart_from_its_letter_is_the_same_name(run):
    rows = samples.rows("moodle", 2)
    rows[2][1] = rows[2][1].replace("É", "E\u0301")
    assert run(rows, [mark("moodle", 1)])[0].written == ["s_1"]


def test_a_moodle_group_does_not_get_a_participants_row(run):
    group = replace(mark("moodle", 0).origin, name="Group A")
    rows = samples.rows("moodle", 2)
    result, out = run(rows, [replace(mark("moodle", 0), origin=group)])
    assert out == saved(rows) and "another name" in result.left[0][1]


@pytest.mark.parametrize(
    ("system", "unmarked", "kept"),
    [
        ("canvas", "3.00", "EX"),
        ("canvas", "", "N/A"),
        ("moodle", "", "absent"),
        ("blackboard", "Needs Grading", "Exempt"),
        ("blackboard", "Necesita calificación", "Exento"),
    ],
)
def test_excused_and_unmarked_work_is_left(run, system, unmarked, kept):
    rows = samples.rows(system, 5)
    for row, cell in zip(rows[-5:], [kept] * 3 + [unmarked] * 2, strict=True):
        row[GRADE[system]] = cell
    marks = [mark(system, 0), mark(system, 3, None), mark(system, 4, 0.0), mark(system, 9)]
    result, content = run(rows, marks, ungraded=["necesita calificación"])
    rows[-1][GRADE[system]] = "0.00"
    assert content == saved(rows)
    assert result.left == [
        ("s_0", f'the sheet says "{kept}", which is kept'),
        ("s_3", "awaiting manual marks"),
    ]
    assert (result.written, result.only_in_marks) == (["s_4"], ["s_9"])
    assert len(result.only_in_sheet) == 2


@pytest.mark.parametrize("word", ["N/A", "Incomplete", "In Progress", "Necesita calificación"])
def test_a_word_is_kept_however_many_rows_share_it(run, word):
    rows = samples.rows("blackboard", 3)
    for row in rows[1:]:
        row[-1] = word
    result, content = run(rows, [mark("blackboard", i) for i in range(3)])
    assert (result.written, content) == ([], saved(rows))


@pytest.mark.parametrize("name", ["Teilnehmer/in", "Teilnehmerin", "Teilnehmer_in"])
def test_anonymous_marking_on_a_german_moodle(run, tmp_path, name):
    work = samples.members("moodle", [{"q.ipynb": b"1"}] * 2, name=lambda i: name)
    source = samples.zipped(work, tmp_path / "class.zip")
    import_download(source, "week1", tmp_path / "submitted", tmp_path / "attempts")
    folders = sorted(tmp_path.glob("submitted/*/week1"))
    marks = [Mark(f.parent.name, read_origin(f), i / 2, "", []) for i, f in enumerate(folders)]
    text = (
        "ID,Status,Bewertung,Bestwertung,Bewertung kann geändert werden\n"
        'Teilnehmer/in70000,Zur Bewertung abgegeben,{},"20,00",Ja\n'
        'Teilnehmer/in70001,Zur Bewertung abgegeben,{},"20,00",Ja\n'
    )
    assert run(text.format("", "").encode(), marks)[1].decode() == text.format('"0,00"', '"10,00"')


@pytest.mark.parametrize("after", [["No"], ["Nein"], ["Released", "No"]])
def test_a_row_that_moodle_would_skip_is_left(run, after):
    rows = samples.rows("moodle", 2)
    rows[1][6:7] = after
    result, _ = run(rows, [mark("moodle", 0), mark("moodle", 1)])
    assert result.left == [("s_0", "the sheet says that this grade cannot be changed")]
    assert result.written == ["s_1"]


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("Submitted for grading -  - ", Status(False)),
        ("Submitted for grading - 3 mins 31 secs late - Released -  - ", Status(True, 211)),
        ("Submitted for grading - 1 day 2 hours late - Graded", Status(True, 26 * 3600)),
        ("Zur Bewertung abgegeben - 2 Tage 1 Stunde zu spät -  - ", Status(True, 49 * 3600)),
        ("Remis pour évaluation - 2 jours 5 min en retard", Status(True)),
        (
            "Submitted - Extension granted until: Monday, 6 July 2026, 9:00 AM",
            Status(False, extended=True),
        ),
        (
            "Submitted - Extension until: 6 July 2026 - 1 hour late",
            Status(True, 3600, extended=True),
        ),
        ("Submitted for grading - Submission changes not allowed", Status(False)),
        ("No submission - Assignment is overdue by: 3 days", Status(None)),
        ("Draft (not submitted) - 10 secs late", Status(True, 10, draft=True)),
        ("Borrador (no enviado)", Status(False, draft=True)),
        ("", Status(None)),
    ],
)
def test_moodles_status_is_read(tmp_path, cell, status):
    rows = samples.rows("moodle", 1)
    rows[1][3] = cell
    (tmp_path / "in.csv").write_bytes(saved(rows))
    assert statuses(tmp_path / "in.csv", {"a": mark("moodle", 0).origin}) == {"a": status}


@every_system
def test_students_from_elsewhere_match_by_login_alone(run, system):
    rows = samples.rows(system, 5)
    rows[-1] = [cell.replace("sim_004", "sim_003") for cell in rows[-1]]
    other = "moodle" if system == "canvas" else "canvas"
    students = {
        "SIM_000": None,
        "renamed": Origin("folder", "sim_001", "sim_001", False),
        "sim_003": None,
        samples.name(2): None,
        "stranger": Origin(other, samples.key(system, 2), "", False),
    }
    result, _ = run(rows, [Mark(s, origin, 1.0, "", []) for s, origin in students.items()])
    assert result.written == ["SIM_000", "renamed"]
    assert result.left == [("sim_003", "matches more than one row of the sheet")]
    assert result.only_in_marks == [samples.name(2), "stranger"]


@every_system
def test_a_sheet_that_matches_nobody_is_refused(run, system, tmp_path):
    with pytest.raises(Refusal, match="No row of in.csv matches"):
        run(samples.rows(system, 2), [mark(system, 7)])
    assert not (tmp_path / "out.csv").exists()


@every_system
def test_two_submissions_for_one_row_write_nothing(run, system):
    rows = samples.rows(system, 1)
    result, content = run(rows, [mark(system, 0), Mark("sim_000", None, 1.0, "", [])])
    assert (len(result.left), content) == (2, saved(rows))


def test_choosing_a_column(run):
    rows = samples.rows("canvas", 1)
    for row, cell in zip(rows, ["Week 2: margins (77)", "", "8.00", ""], strict=True):
        row.append(cell)
    marks = [mark("canvas", 0)]
    with pytest.raises(Refusal, match=r'--column.*"Problem set \(4321\)"; "Week 2: margins'):
        run(rows, marks)
    assert run(rows, marks, assignment="problem-set")[0].column == "Problem set (4321)"
    for wanted in ("week 2: margins", "week2_margins", "Week 2: margins (77)"):
        assert run(rows, marks, column=wanted)[1].endswith(b",,,4.00\r\n")
    with pytest.raises(Refusal, match='called "Current Score"'):
        run(rows, marks, column="Current Score")


@pytest.mark.parametrize(
    ("system", "names"),
    [
        ("canvas", ["for-s-0_5000_98_q.html"]),
        ("moodle", ["for-s-0_70000_assignsubmission_file_q.html"]),
        ("blackboard", None),
    ],
)
def test_feedback_goes_only_with_a_mark(run, tmp_path, system, names):
    page = tmp_path / "q.html"
    page.write_text("feedback")
    rows = samples.rows(system, 2)
    result, _ = run(rows, [mark(system, 0, 1.0, [page]), mark(system, 1, None, [page])])
    if names:
        with zipfile.ZipFile(result.feedback_zip) as archive:
            assert (archive.namelist(), archive.read(names[0])) == (names, b"feedback")
    else:
        assert result.feedback_zip is None
    assert run(rows, [])[0].feedback_zip is None
    assert not list(tmp_path.glob("*.zip"))


def test_refusals(run, tmp_path):
    sheet = samples.sheet("canvas", 2, tmp_path / "sheet.csv")
    with pytest.raises(Refusal, match="downloaded sheet"):
        export(sheet, sheet, "week1", [])
    scale = [
        [cell.replace("100.00", "Fail\nPass") for cell in r] for r in samples.rows("moodle", 2)
    ]
    for content in (b"", b"name,mark\nsim_000,3\n", scale):
        with pytest.raises(Refusal, match="column that takes points"):
            run(content, [])
    with pytest.raises(Refusal, match="does not take points"):
        run(samples.rows("canvas", 1, maximum=0), [], column="Problem set")
    with pytest.raises(Refusal, match="not a text sheet"):
        run(random.Random(0).randbytes(2000), [])
