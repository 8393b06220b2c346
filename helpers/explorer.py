"""Figures with sliders. The axes are drawn once, and a move repaints only what lies on them."""

import html
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from IPython.display import DisplayHandle, display
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from helpers.checks.reading import crash_of
from helpers.checks.result import as_html
from helpers.checks.screen import image_tag, watched

ROOM, SLIDER_HEIGHT = 490, 32  # pixels for sliders and picture, in a window 720 high

# In JupyterLab the note shows only once the sliders are dead, in place of the widget's own error.
WITHOUT_SLIDERS = """<p class="explorer-note"><em>This picture is saved with the notebook. If its
sliders are missing or do nothing, run this cell again.</em></p><style>
.jp-OutputArea:has(.explorer-sliders:not(.jupyter-widgets-disconnected)) .explorer-note,
.jp-OutputArea:has(.explorer-note) .jp-OutputArea-output.jupyter-widgets:not(:has(*))
{display: none}</style>"""


@dataclass(frozen=True)
class Slider:
    """A choice among `values`, which may be numbers or words, opening on `start`."""

    label: str
    values: Sequence[Any]
    start: Any

    @classmethod
    def between(
        cls, label: str, low: float, high: float, start: float, step: float = 0.1
    ) -> "Slider":
        """Evenly spaced values: integers if `low` and `step` are."""
        count = round((high - low) / step) + 1
        values = [round(low + i * step, 10) + 0 for i in range(count)]  # + 0 turns -0.0 into 0.0
        nearest = min(values, key=lambda value: abs(value - start))
        return cls(label, values, nearest)

    def nearest(self, typed: str) -> Any:
        """The value closest to a typed number, or the first that starts with typed letters."""
        typed = typed.strip().lower().replace("−", "-").replace(",", ".")
        try:
            return min(self.values, key=lambda value: abs(value - float(typed)))
        except (TypeError, ValueError):
            return next(
                (v for v in self.values if typed and as_text(v).lower().startswith(typed)), None
            )


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def explore(fig: Figure, draw: Callable[..., str], alt: str, **sliders: Slider) -> None:
    """Show `fig` under its sliders.

    `draw` takes the sliders' values by name, adds to the figure's Axes and returns a caption. What
    it added is removed before the next move. Limits, labels and titles belong outside it.
    """
    if not watched():
        return

    import ipywidgets as widgets  # here, so that only a cell with an explorer waits for it

    painter = Painter(fig, draw)
    values = {name: slider.start for name, slider in sliders.items()}
    width, height = fig.bbox.size
    width *= min(1, (ROOM - SLIDER_HEIGHT * len(sliders)) / height)
    style = f"width: {width:.0f}px; aspect-ratio: {fig.bbox.width / height:.4f}; "

    def picture() -> dict[str, str]:
        png, caption = painter.frame(values)
        page = f"{image_tag(png, alt, style)}<p>{html.escape(caption)}</p>{WITHOUT_SLIDERS}"
        return {"text/html": page, "text/plain": alt}

    def move(name: str, value: Any) -> None:
        values[name] = value
        try:
            shown.update(picture(), raw=True)
        except Exception as error:  # which a widget would send to a log that nobody reads
            text = f"There is no picture for these values. {crash_of(error).mistake('').message}"
            shown.update({"text/html": as_html(text), "text/plain": text}, raw=True)

    opening = picture()
    box = widgets.VBox([_control(slider, partial(move, name)) for name, slider in sliders.items()])
    box.add_class("explorer-sliders")
    view = {"model_id": box.model_id, "version_major": 2, "version_minor": 0}
    display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
    # The picture is an output of its own, so it is saved with the notebook and outlives the kernel.
    shown = DisplayHandle()
    shown.display(opening, raw=True)


def _control(slider: Slider, move: Callable[[Any], None]) -> Any:
    """A slider beside a box, which shows its value and takes a typed one."""
    import ipywidgets as widgets

    handle = widgets.SelectionSlider(
        options=[(as_text(value), value) for value in slider.values],
        value=slider.start,
        description=slider.label,
        readout=False,
        style={"description_width": "12em"},
        layout={"width": "32em"},
    )
    box = widgets.Text(
        as_text(slider.start),
        placeholder=slider.label,
        continuous_update=False,
        layout={"width": "12em" if isinstance(slider.start, str) else "6em"},
    )

    def slid(change: Any) -> None:
        box.value = as_text(handle.value)
        move(handle.value)

    def typed(change: Any) -> None:
        if (value := slider.nearest(box.value)) is not None and box.value != as_text(handle.value):
            handle.value = value
        box.value = as_text(handle.value)

    handle.observe(slid, "value")
    box.observe(typed, "value")
    return widgets.HBox([handle, box])


class Painter:
    """Paints what `draw` adds over a saved picture of the empty axes."""

    def __init__(self, fig: Figure, draw: Callable[..., str]) -> None:
        self.fig = fig
        self.draw = draw
        self.canvas = FigureCanvasAgg(fig)
        for ax in fig.axes:
            ax.autoscale_view()
            ax.set_autoscale_on(False)
        self.fixed = set(self.contents())
        for artist in self.fixed:
            artist.set_animated(True)  # which leaves it out of the saved picture
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(fig.bbox)

    def contents(self) -> list[Artist]:
        found: list[Artist] = []
        for ax in self.fig.axes:
            found += [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.texts, *ax.artists]
            legend = ax.get_legend()
            if legend is not None:
                found.append(legend)
        return sorted(found, key=lambda artist: artist.get_zorder())

    def frame(self, values: dict[str, Any]) -> tuple[bytes, str]:
        """The picture as a PNG, and its caption."""
        image, caption = self.paint(values)
        png = io.BytesIO()
        image.save(png, "png", compress_level=1)
        return png.getvalue(), caption

    def paint(self, values: dict[str, Any]) -> tuple[Image.Image, str]:
        self.canvas.restore_region(self.background)
        for ax in self.fig.axes:
            ax.set_prop_cycle(None)  # so that every frame gets the same colours and dashes
        try:
            caption = self.draw(**values)
            for artist in self.contents():
                if hasattr(artist, "do_3d_projection"):
                    artist.do_3d_projection()
                self.fig.draw_artist(artist)
        finally:
            for artist in set(self.contents()) - self.fixed:
                artist.remove()
            for ax in self.fig.axes:
                ax.containers.clear()
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB"), caption
