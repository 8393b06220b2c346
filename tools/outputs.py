"""Run masters and store their outputs for nbval: `python -m tools.outputs [NOTEBOOK ...]`."""

import json
import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tools.simulated import NOTEBOOKS, ROOT


def refresh(name):
    path = next(ROOT.glob(f"solutions/*/{name}.ipynb"))
    stored, run = nbformat.read(path, 4), nbformat.read(path, 4)
    NotebookClient(run, coalesce_streams=True).execute(cwd=path.parent)
    changed = 0
    for old, new in zip(stored.cells, run.cells, strict=True):
        if old.cell_type == "code":
            old.execution_count = new.execution_count
            if _lasting(old.outputs) != _lasting(new.outputs):
                old.outputs, changed = new.outputs, changed + 1
    nbformat.write(stored, path)
    print(f"{name}: {changed} cells changed. Read them before you commit.", flush=True)


def _lasting(outputs):
    """A widget has a new id on every run."""
    return re.sub(r'"model_id": "\w+"', "", json.dumps(outputs, sort_keys=True))


if __name__ == "__main__":
    for name in sys.argv[1:] or NOTEBOOKS:
        refresh(Path(name).stem)
