"""The zip that holds all that a student needs."""

from pathlib import Path

from coursepack import files
from coursepack.course.folder import Course
from coursepack.editions.edition import edition, library

TEMPLATES = Path(__file__).parent / "templates"
MENUS = "labconfig/page_config.json"


def write_bundle(course: Course, assignments: list[str], practice: bool, target: Path) -> None:
    # The two editions unpack side by side, so that one never overwrites work in the other.
    top = "classification-practice" if practice else "classification"
    contents = {
        "README.md": (TEMPLATES / "bundle-README.md").read_bytes(),
        "pyproject.toml": (TEMPLATES / "bundle-pyproject.toml").read_bytes(),
        "start.py": (TEMPLATES.parent / "start.py").read_bytes(),
        f".jupyter/{MENUS}": (TEMPLATES / "jupyter" / MENUS).read_bytes(),
    }
    contents |= {path.name: path.read_bytes() for path in course.root.glob("LICENSE")}
    contents |= library(course)
    contents |= {f"notebooks/{n}": c for n, c in edition(course, assignments, practice).items()}
    files.write(target, files.zipped({f"{top}/{name}": c for name, c in contents.items()}))
