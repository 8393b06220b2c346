"""nbgrader's settings, loaded as nbgrader loads them. What we cannot honour is refused by name."""

import logging
import re
import sys
from contextlib import chdir
from difflib import get_close_matches
from pathlib import Path

from nbgrader import converters, preprocessors
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Bool, Float
from traitlets.config import Config, Configurable

from coursepack.errors import Refusal, refuse

QUIET = logging.Logger("nbgrader", logging.CRITICAL + 1)  # its faults reach users as refusals


class Coursepack(Configurable):
    """Our own settings."""

    sandbox = Bool(True, config=True, help="Confine students' code, under nbgrader's commands.")
    submission_seconds = Float(100, min=1, config=True, help="For all of one student's code.")


CONVERTING = "permissions pre_convert_hook post_convert_hook"
# The classes that bear on a release or a mark, each with its settings that would go unheeded.
UNHEEDED: dict[type[Configurable], str] = {
    Coursepack: "",
    CourseDirectory: "directory_structure notebook_id",
    LateSubmissionPlugin: "",
    converters.GenerateAssignment: f"{CONVERTING} preprocessors",
    converters.GenerateFeedback: f"{CONVERTING} preprocessors",
    converters.Autograde: f"{CONVERTING} create_student sanitize_preprocessors "
    "autograde_preprocessors",
    preprocessors.Execute: "enabled extra_arguments force_raise_errors kernel_manager_class "
    "kernel_name on_cell_complete on_cell_error on_cell_execute on_cell_start on_notebook_complete "
    "on_notebook_error on_notebook_start skip_cells_with_tag timeout_func",
    preprocessors.IgnorePattern: "pattern",
    preprocessors.IncludeHeaderFooter: "",
    preprocessors.InstantiateTests: "enabled",
    preprocessors.LockCells: "",
    preprocessors.ClearSolutions: "enabled",
    preprocessors.ClearHiddenTests: "enabled",
    preprocessors.ClearMarkScheme: "enabled",
    preprocessors.ClearOutput: "enabled",
    preprocessors.OverwriteCells: "enabled",
    preprocessors.SaveAutoGrades: "enabled",
    preprocessors.AssignLatePenalties: "enabled",
}


def load_settings(folder: Path) -> Config:
    """What nbgrader would read if started in `folder`: its file, the user's and the system's."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # where a late-penalty plugin may live
    try:
        with chdir(folder):
            app = NbGrader(log=QUIET, raise_config_file_errors=True)
            app.load_config_file(suppress_errors=False)
    except Exception as error:  # the files are Python, so they can fail in any way
        raise Refusal(f"nbgrader_config.py: {error}") from error
    return app.config


def vet_settings(config: Config) -> None:
    """traitlets ignores a misspelt setting, and a lost late penalty would be a wrong mark."""
    faults = []
    for kind, unheeded in UNHEEDED.items():
        traits = kind.class_traits()
        for section in get_close_matches(kind.__name__, config, cutoff=0.93):
            faults += [
                f"c.{section}.{name} is not a setting."
                for name in config[section]
                if section != kind.__name__ or name not in traits
            ]
        for section in filter(config.__contains__, kind.section_names()):
            faults += [
                f"coursepack cannot honour c.{section}.{name}. Remove it."
                for name, value in config[section].items()
                if name in unheeded.split() and value != traits[name].default()
            ]
        try:
            if not faults and not issubclass(kind, converters.BaseConverter):
                kind(config=config)
        except Exception as error:  # a wrong value, or a plugin that does not import
            faults.append(re.sub(r" of <.*? at 0x\w+>", "", str(error)))
    refuse(f"nbgrader_config.py: {fault}" for fault in faults)
