"""The lines in a master that enclose what students must not see."""

from dataclasses import dataclass

from nbformat import NotebookNode
from traitlets.config import Config


@dataclass(frozen=True)
class Region:
    """As in nbgrader, any line that holds `begin` or `end` is a marker."""

    begin: str
    end: str

    def split(self, source: str) -> list[tuple[bool, str]]:
        """The stretches between the markers, each with whether it lies inside a region."""
        stretches: list[tuple[bool, list[str]]] = [(False, [])]
        for line in source.split("\n"):
            if self.begin in line or self.end in line:
                stretches.append((self.begin in line, []))
            else:
                stretches[-1][1].append(line)
        return [(inside, "\n".join(lines)) for inside, lines in stretches if inside or lines]

    def contents(self, source: str) -> list[str]:
        return [text for inside, text in self.split(source) if inside]

    def removed(self, source: str) -> str:
        return "\n".join(text for inside, text in self.split(source) if not inside)

    def unmarked(self, source: str) -> str:
        """All of `source` but the markers themselves."""
        return "\n".join(text for _, text in self.split(source))


SOLUTION = Region("BEGIN SOLUTION", "END SOLUTION")
HIDDEN = Region("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
RUBRIC = Region("BEGIN MARK SCHEME", "END MARK SCHEME")
SETTINGS = {
    SOLUTION: ("ClearSolutions", "{}_solution_delimeter"),
    HIDDEN: ("ClearHiddenTests", "{}_test_delimeter"),
    RUBRIC: ("ClearMarkScheme", "{}_mark_scheme_delimeter"),
}


def model_answer(source: str) -> str:
    """An answer cell as a student might have written it."""
    return SOLUTION.unmarked(RUBRIC.removed(source)).strip()


def rubric(source: str) -> str:
    return "\n".join(RUBRIC.contents(source)).strip()


def standardise(cells: list[NotebookNode], config: Config) -> None:
    """Respell the markers that `config` sets as the usual ones, and take them out of `config`.

    Both spellings then hide what they enclose, so a change of setting uncovers no older master.
    """
    for region, (section, setting) in SETTINGS.items():
        begin = config[section].pop(setting.format("begin"), region.begin)
        end = config[section].pop(setting.format("end"), region.end)
        for cell in cells:
            lines = cell.source.split("\n")
            for number, line in enumerate(lines):
                if region.begin not in line and region.end not in line:
                    own, usual = (begin, region.begin) if begin in line else (end, region.end)
                    lines[number] = line.replace(own, usual)
            cell.source = "\n".join(lines)
