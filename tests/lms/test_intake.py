import itertools
import os
import re
import shutil
from pathlib import Path

import pytest

from coursepack.errors import Refusal
from coursepack.lms import archive
from coursepack.lms.attempts import Attempts
from coursepack.lms.intake import import_download
from coursepack.lms.origin import read_origin
from tools import lms_samples as samples

every_system = pytest.mark.parametrize("system", samples.SYSTEMS)


@pytest.fixture
def course(tmp_path):
    return tmp_path / "course"


def take(course, source, **options):
    if isinstance(source, dict):
        source = samples.zipped(source, course.with_name("download.zip"))
    return import_download(source, "week1", course / "submitted", course / "attempts", **options)


def folder_of(files, root):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def tree(root, pattern="*"):
    paths = (path for path in root.rglob(pattern) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def notebooks(root):
    return tree(root, "*.ipynb")


def version(system, number, **options):
    return samples.members(system, [{"q.ipynb": b"%d" % number}], attempt=number, **options)


@every_system
@pytest.mark.parametrize("form", ["zip", "wrapped zip", "folder", "wrapped folder"])
def test_a_class_arrives_whole(course, tmp_path, system, form):
    work = [{"q_1_2_a.ipynb": b"%d" % i, "more.zip": b"not a zip"} for i in range(12)]
    files = samples.members(system, work) | {"notes.txt": b"", ".DS_Store": b""}
    wrapper = "class/" if "wrapped" in form else ""
    files = {wrapper + name: content for name, content in files.items()}
    result = take(course, files if "zip" in form else folder_of(files, tmp_path / "unzipped"))
    assert (result.system, len(result.new)) == (system, 12)
    assert [name for name, _ in result.unplaced] == [f"{wrapper}notes.txt"]
    folders = {read_origin(folder).key: folder for folder in course.glob("submitted/*/week1")}
    for i, handed_in in enumerate(work):
        assert tree(folders[samples.key(system, i)], "[qm]*") == handed_in
    assert take(course, files).unchanged == result.new


@pytest.mark.parametrize(
    ("name", "student", "late"),
    [
        ("étudiante012_LATE_12_98_q.ipynb", "étudiante012_12", True),
        ("student_a_late_12_98_q.ipynb", "student_a_12", True),
        ("007_12_98_q.ipynb", "007_12", False),
        ("LATE_anon_aB3xZ_98_q.ipynb", "anon_aB3xZ", True),
        ("anon_12345_98_q.ipynb", "anon_12345", False),
        ("学生 013_12_assignsubmission_file_/q.ipynb", "学生-013_12", False),
        ("विद्यार्थी [1]_12_assignsubmission_file_q.ipynb", "विद्यार्थी-1_12", False),
        ("Participant_12_assignsubmission_file/q.ipynb", "Participant_12", False),
        ("Set_1_sim007_attempt_2026-07-01-09-00-00_q.ipynb", "sim007", False),
    ],
)
def test_forms_of_name(course, name, student, late):
    assert take(course, {name: b"1"}).new == [student]
    assert notebooks(course) == {f"submitted/{student}/week1/q.ipynb": b"1"}
    assert read_origin(course / "submitted" / student / "week1").late is late


@pytest.mark.parametrize(
    ("system", "name"),
    [
        ("canvas", "student009_9_text.html"),
        ("moodle", "Student 009_9_assignsubmission_onlinetext/onlinetext.html"),
        ("blackboard", "Problem set_sim_000_attempt_2026-08-01-09-00-00.txt"),
    ],
)
def test_typed_text_is_listed(course, system, name):
    result = take(course, version(system, 1) | {name: b"Sorry"})
    assert result.unplaced == [(name, "typed text or a link, not an uploaded file")]
    assert list(notebooks(course).values()) == [b"1"]


@every_system
def test_a_resubmission_under_a_new_name_and_then_the_old_download(course, system):
    old = samples.zipped(version(system, 1), course.with_name("old.zip"))
    [student] = take(course, old).new
    work = [{"other.ipynb": b"2"}, {"q.ipynb": b"late arrival"}]
    second = take(course, samples.members(system, work, attempt=2, name=lambda i: f"Renamed {i}"))
    assert (second.updated, len(second.new)) == ([student], 1)
    before = tree(course)
    again = take(course, old)
    assert again.unchanged == [student] and "earlier attempt" in again.unplaced[0][1]
    assert tree(course) == before
    assert notebooks(course / "submitted" / student) == {"week1/other.ipynb": b"2"}
    assert notebooks(course / "attempts") == {f"{student}/week1/1/q.ipynb": b"1"}


@pytest.mark.parametrize("system", ["canvas", "blackboard"])
def test_downloads_out_of_order(course, system):
    for number in (2, 1, 1):
        take(course, version(system, number))
    assert list(notebooks(course / "submitted").values()) == [b"2"]
    assert list(notebooks(course / "attempts").values()) == [b"1"]


def test_blackboard_attempts_and_local_time(course):
    files = version("blackboard", 2) | version("blackboard", 1)
    assert take(course, files, timezone="Europe/Helsinki").new == ["sim_000"]
    assert tree(course, "timestamp.txt") == {
        "attempts/sim_000/week1/1/timestamp.txt": b"2026-07-02 06:00:00 UTC",
        "submitted/sim_000/week1/timestamp.txt": b"2026-07-03 06:00:00 UTC",
    }
    assert read_origin(course / "submitted/sim_000/week1").name == "Student 000"
    # Marking changes the receipts, but makes no new attempt.
    files |= {name: text + b"Grade: 7" for name, text in files.items() if name.endswith(".txt")}
    result = take(course, files, timezone="Europe/Helsinki")
    assert (result.unchanged, result.unplaced) == (["sim_000"], [])


@pytest.mark.parametrize(
    ("zone", "setting", "utc"),
    [
        ("BST", "UTC", "08:00"),
        ("CEST", "Europe/London", "07:00"),
        ("EDT", "UTC", "13:00"),
        ("GMT+05:30", "UTC", "03:30"),
        ("+0100", "UTC", "08:00"),
        ("IST", "Asia/Kolkata", "03:30"),
        ("IST", "Europe/Dublin", "08:00"),
        ("SGT", "Asia/Singapore", "01:00"),
        ("IST", "UTC", None),
        ("SGT", "UTC", None),
    ],
)
def test_a_receipt_names_the_zone_of_its_time(course, zone, setting, utc):
    take(course, version("blackboard", 0, zone=zone), timezone=setting)
    stamp = (course / "submitted/sim_000/week1/timestamp.txt").read_text()
    assert stamp == (f"2026-07-01 {utc}:00 UTC" if utc else "")


@pytest.mark.parametrize("word", ["poging", "tentative", "Versuch", "lần thử"])
def test_blackboard_in_another_language(course, word):
    work = [{"q.ipynb": b"1", "r.ipynb": b"2"}] * 2
    result = take(course, samples.members("blackboard", work, word=word))
    assert (result.system, result.new) == ("blackboard", ["sim_000", "sim_001"])


def test_home_made_names_with_a_time_are_not_blackboards(course):
    names = [f"quiz_{who}_2026-07-01-09-00-00_q.ipynb" for who in "ab"]
    assert len(take(course, dict.fromkeys(names, b"1")).new) == 2


@every_system
@pytest.mark.parametrize("way", ["by number", "its folder", "its download"])
def test_a_chosen_attempt_outlasts_every_import(course, tmp_path, system, way):
    [student] = take(course, version(system, 1)).new
    take(course, version(system, 2))
    own = Attempts(
        course / "submitted" / student / "week1", course / "attempts" / student / "week1"
    )
    if way == "by number":
        own.choose(1)
    else:
        own.current.rename(tmp_path / "elsewhere")
        take(course, own.history / "1" if way == "its folder" else version(system, 1))
    for number in (2, 3, 3):
        result = take(course, version(system, number))
        assert result.unplaced[0][1] == f"kept, but you chose attempt 1 of {student}"
    held = {number: (folder / "q.ipynb").read_text() for number, folder in own.numbered.items()}
    assert held == {1: "1", 2: "2", 3: "3"} and own.numbered[1] == own.current
    own.choose(3)
    assert notebooks(course / "submitted") == {f"{student}/week1/q.ipynb": b"3"}
    assert (own.history / "1/q.ipynb").read_text() == "1"


@every_system
def test_another_class_is_refused_but_latecomers_are_not(course, system):
    def work(students, attempt):
        files = [{"q.ipynb": b"%d" % attempt} if i in students else {} for i in range(20)]
        return samples.members(system, files, attempt=attempt)

    take(course, work(range(6), 0))
    before = tree(course)
    with pytest.raises(Refusal, match="leaves out.*new-year.*--same-class"):
        take(course, work(range(4, 10), 365))
    assert tree(course) == before
    assert len(take(course, work([0, 6], 1)).new) == 1
    assert len(take(course, work(range(10, 16), 1), same_class=True).new) == 6
    for record in course.rglob(".origin.json"):
        os.utime(record, (0, 0))
    with pytest.raises(Refusal, match="four months ago"):
        take(course, work([19], 365))


def test_an_extension_lifts_the_late_flag(course):
    [student] = take(course, version("canvas", 1, late=[0])).new
    assert take(course, version("canvas", 1)).updated == [student]
    assert not read_origin(course / "submitted" / student / "week1").late
    assert notebooks(course / "attempts") == {}


def test_anonymous_work_keeps_its_id_once_named(course):
    anonymous, named = {"anon_aB3xZ_98_q.ipynb": b"1"}, {"student000_12_98_q.ipynb": b"1"}
    take(course, anonymous)
    assert take(course, named).updated == ["anon_aB3xZ"]
    assert take(course, anonymous).unchanged == ["anon_aB3xZ"]
    assert read_origin(course / "submitted/anon_aB3xZ/week1").key == "12"


def test_a_notebook_named_after_a_student_replaces_their_work(course, tmp_path):
    [student] = take(course, version("canvas", 1, late=[0])).new
    (tmp_path / f"{student}.ipynb").write_bytes(b"by email")
    assert take(course, tmp_path / f"{student}.ipynb").updated == [student]
    assert take(course, version("canvas", 1, late=[0])).unchanged == [student]
    origin = read_origin(course / "submitted" / student / "week1")
    assert (origin.system, origin.key, origin.late) == ("canvas", "5000", True)


@pytest.mark.parametrize(
    ("given", "placed"),
    [
        ("a/q.ipynb b.ipynb c.zip", "a/q.ipynb b/b.ipynb c/c.zip"),
        ("class/a/q.ipynb class/b/q.ipynb", "a/q.ipynb b/q.ipynb"),
        ("class/a.ipynb class/b.ipynb", "a/a.ipynb b/b.ipynb"),
        ("a/code/q.ipynb a/data/x.csv", "a/code/q.ipynb a/data/x.csv"),
        ("submitted/a/week1/q.ipynb", "a/q.ipynb"),
        ("a/week1/q.ipynb a/week2/r.ipynb b/week2/r.ipynb", "a/q.ipynb"),
        ("a/week1/q.ipynb b/mine/q.ipynb", "a/q.ipynb b/mine/q.ipynb"),
        ("a/q_1_2_x.ipynb b/q_1_2_x.ipynb", "a/q_1_2_x.ipynb b/q_1_2_x.ipynb"),
        ("a_7_1_q.zip b_7_1_q.zip", "a_7_1_q/a_7_1_q.zip b_7_1_q/b_7_1_q.zip"),
    ],
)
def test_plain_layouts(course, given, placed):
    assert take(course, dict.fromkeys(given.split(), b"1")).system == "folder"
    expected = {name.replace("/", "/week1/", 1) for name in placed.split()}
    assert set(tree(course / "submitted", "[!.]*")) == expected


def test_nbgrader_layout_keeps_its_time(course):
    stamp = b"2026-07-01 09:00:00.123456 UTC"
    take(course, {"a/week1/q.ipynb": b"1", "a/week1/timestamp.txt": stamp})
    assert tree(course, "timestamp.txt") == {"submitted/a/week1/timestamp.txt": stamp}
    assert take(course, course / "submitted").unchanged == ["a"]


def test_work_from_the_exchange_is_kept_as_an_attempt(course):
    folder_of({"a/week1/q.ipynb": b"1", "a/week1/.origin.json": b"[]"}, course / "submitted")
    assert take(course, {"a/q.ipynb": b"2"}).updated == ["a"]
    assert notebooks(course / "attempts") == {"a/week1/1/q.ipynb": b"1"}


def test_ids_are_safe_distinct_and_stable(course):
    names = ["sim a", "sim-a", "Sim-A", "sim*a", "NUL", "=1+1", "...", "学" * 120]
    files = {f"{name}/q.ipynb": name.encode() for name in names}
    first = take(course, dict(list(files.items())[1:]))
    second = take(course, files)
    assert (second.unchanged, len(second.new)) == (first.new, 1)
    students = first.new + second.new
    assert len({student.casefold() for student in students}) == len(names)
    assert all(re.fullmatch(r"\w[\w.-]*", student) for student in students)
    assert "student-NUL" in students


@every_system
def test_uploads_cannot_forge_or_replace_files(course, system):
    names = ["timestamp.txt", ".ORIGIN.json", ".origin.json.", "q.ipynb", "Q.ipynb", "a:b"]
    work = {name: b"upload %d" % i for i, name in enumerate(names)}
    [student] = take(course, samples.members(system, [work])).new
    folder = course / "submitted" / student / "week1"
    stored = tree(folder)
    assert read_origin(folder).system == system
    assert not stored.get("timestamp.txt", b"").startswith(b"upload")
    assert set(work.values()) <= set(stored.values())
    assert len({name.casefold() for name in stored}) == len(stored)


def test_nothing_is_written_outside(course, tmp_path):
    outside = ["a/../../../../x.ipynb", f"{tmp_path}/y.ipynb"]
    result = take(course, dict.fromkeys(["a/q.ipynb", "a/b", "a/b/c", *outside], b"1"))
    assert {name for name, _ in result.unplaced} == set(outside)
    assert list(notebooks(tmp_path)) == ["course/submitted/a/week1/q.ipynb"]


def test_a_huge_or_damaged_file_costs_only_its_owner(course, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 10)
    files = {"a/q.ipynb": b"1", "a/film.mp4": bytes(11), "b/q.ipynb": b"2", "b/r.ipynb": b"3"}
    path = samples.zipped(files, tmp_path / "class.zip")
    path.write_bytes(path.read_bytes().replace(b"b/r.ipynb", b"b/?.ipynb", 1))
    result = take(course, path)
    assert result.new == ["a"]
    assert [name for name, _ in result.unplaced] == ["a/film.mp4", "b/q.ipynb", "b/r.ipynb"]


@pytest.mark.parametrize("step", ["rename", "write_bytes", "mkdir"])
def test_a_kill_at_any_step_loses_nothing(course, monkeypatch, step):
    real = getattr(Path, step)
    for survived in itertools.count():
        shutil.rmtree(course, ignore_errors=True)
        [student] = take(course, version("moodle", 1)).new
        calls = itertools.count(-survived)

        def mortal(*args, calls=calls, **options):
            if next(calls) == 0:
                raise KeyboardInterrupt
            return real(*args, **options)

        with monkeypatch.context() as patch:
            patch.setattr(Path, step, mortal)
            try:
                take(course, version("moodle", 2))
                break
            except KeyboardInterrupt:
                assert b"1" in notebooks(course).values()
        take(course, version("moodle", 2, name=lambda i: "Renamed"))
        assert notebooks(course) == {
            f"attempts/{student}/week1/1/q.ipynb": b"1",
            f"submitted/{student}/week1/q.ipynb": b"2",
        }
    assert survived > 1


def test_refusals(course, tmp_path):
    (tmp_path / "essay.pdf").write_bytes(b"%PDF")
    for source, options, cause in [
        (tmp_path / "essay.pdf", {}, "not a zip, a folder or a notebook"),
        ({"notes.txt": b""}, {}, "no submission for week1 .notes.txt"),
        (tmp_path, {}, "holds the course itself"),
        ({"a.ipynb": b""}, {"timezone": "Mars/Olympus"}, "timezone"),
    ]:
        with pytest.raises(Refusal, match=cause):
            take(course, source, **options)
