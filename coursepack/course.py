"""A course folder, as its `nbgrader_config.py` describes it."""

from dataclasses import dataclass
from glob import escape
from pathlib import Path

from filelock import FileLock
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from coursepack.errors import Refusal
from coursepack.master import Master, read_master


@dataclass(frozen=True)
class Course:
    directory: CourseDirectory
    config: Config

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @property
    def attempts(self) -> Path:
        return self.root / "attempts"

    @property
    def lock(self) -> FileLock:
        """Whoever changes submissions, marks or feedback holds this. A second run waits."""
        return FileLock(self.root / ".coursepack.lock")

    def folder(self, step: str, student: str = ".", assignment: str = ".") -> Path:
        """`step` is one of nbgrader's: source, release, submitted, autograded or feedback."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def assignments(self) -> list[str]:
        names = sorted({path.parent.name for path in self.folder("source").glob("[!.]*/*.ipynb")})
        if not names:
            raise Refusal(
                f"There are no masters in {self.folder('source')}. Run this in the course's "
                "folder, or name that with --course."
            )
        return names

    def masters(self, assignment: str) -> list[Master]:
        if assignment not in (names := self.assignments()):
            raise Refusal(
                f"There is no assignment {assignment!r}. Choose from: {', '.join(names)}."
            )
        paths = sorted(self.folder("source", ".", assignment).glob("[!.]*.ipynb"))
        return [read_master(path) for path in paths]

    def students(self, assignment: str) -> list[str]:
        """Everyone who has a folder for this assignment in `submitted/`."""
        folders = self.folder("submitted").glob(f"[!.]*/{escape(assignment)}/")
        return sorted(folder.parent.name for folder in folders)


def open_course(root: Path) -> Course:
    config = Config(CourseDirectory={"source_directory": "solutions"})
    config.CourseDirectory.release_directory = "notebooks"
    if (root / "nbgrader_config.py").is_file():
        config.merge(PyFileConfigLoader("nbgrader_config.py", str(root)).load_config())
    config.CourseDirectory.root = str(root.resolve())
    return Course(CourseDirectory(config=config), config)
