"""A notebook's cells, run by IPython in this process as JupyterLab would have them run."""

import html
import re
import sys
from contextlib import contextmanager

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from traitlets.config import Config

from helpers.checks import accidents, history, papers, running


class Kernel:
    def __init__(self, shell, notebook, ids):
        self.shell, self.ids = shell, ids
        self.cells = {c["id"]: c["source"] for c in notebook["cells"] if c["cell_type"] == "code"}

    def run(self, cell, source=None):
        """Run a cell, after typing `source` into it. Returns the words that appear under it."""
        self.cells[cell] = self.cells[cell] if source is None else source
        with capture_output() as output:
            self.shell.run_cell(self.cells[cell], True, cell_id=cell if self.ids else None)
        pages = [o.data.get("text/html", o.data.get("text/markdown", "")) for o in output.outputs]
        text = re.sub("<br>|</div>|</tr>", "\n", "".join(pages)).replace("</td>", " | ")
        return output.stdout + output.stderr + html.unescape(re.sub("<[^>]+>", "", text))

    def run_all(self, *cells):
        """What appears under the last."""
        return [self.run(cell) for cell in cells][-1]

    def cell_with(self, text):
        return next(cell for cell, source in self.cells.items() if text in source)


@contextmanager
def kernel(notebook, ids=True, first=""):
    """A fresh one, which runs `first` unseen. Without `ids`, as on Colab, cells are nameless."""
    main = sys.modules["__main__"]
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.active_types = ["text/plain", "text/html", "text/markdown"]
    shell.displayhook.write_output_prompt = lambda: None
    shell.displayhook.write_format_data = lambda data, _: display(data, raw=True)
    shell.run_cell(first)
    accidents.watch()
    try:
        yield Kernel(shell, notebook, ids)
    finally:
        InteractiveShell.clear_instance()
        shell.cleanup()
        sys.modules["__main__"] = main
        history.runs.clear()
        history.before.clear()
        running.latest.clear()
        running.answered_for.clear()
        papers.on_screen.clear()
