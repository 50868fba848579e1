"""The tools of the group `javafx`."""

from __future__ import annotations

from typing import Annotated, Literal

from jarlab import atomic
from jarlab.errors import InvalidParams, NotAllowed
from jarlab.ops import Between, Caller, Data, Effect, Picture, WritePath, operation

_Side = Annotated[int, Between(1, 4096)]
_Place = Annotated[float, Between(-100_000, 100_000)]
_Length = Annotated[float, Between(0, 100_000)]


@operation(group="javafx", title="Start a canvas", effect=Effect.DRAWS, open_world=True)
def javafx_init_canvas(
    caller: Caller, width: _Side = 800, height: _Side = 600, background: str = "white"
) -> Data:
    """Start an off-screen JavaFX canvas, in place of any earlier one. The pen is black.

    Args:
        width: In pixels.
        height: In pixels.
        background: A colour, or transparent.
    """
    from jarlab.kit.javafx import canvas

    return canvas.start(caller, width, height, background).facts()


@operation(group="javafx", title="Draw a shape", effect=Effect.DRAWS)
def javafx_draw_canvas(
    caller: Caller,
    shape: Literal["rectangle", "circle", "line", "text"],
    x: _Place,
    y: _Place,
    width: _Length | None = None,
    height: _Length | None = None,
    radius: _Length | None = None,
    x2: _Place | None = None,
    y2: _Place | None = None,
    text: str | None = None,
    style: Literal["fill", "stroke", "both"] = "fill",
    font_size: Annotated[float, Between(1, 1000)] = 14,
    font_family: str = "System",
) -> Data:
    """Draw one shape with the current colours. The origin is at the top left.

    Args:
        shape: What to draw.
        x: A rectangle's left edge, a circle's centre, or the start of a line or a text.
        y: A rectangle's top edge, a circle's centre, a line's start, or a text's baseline.
        width: Of a rectangle.
        height: Of a rectangle.
        radius: Of a circle.
        x2: The end of a line.
        y2: The end of a line.
        text: What a text says.
        style: A line is always stroked.
        font_size: In pixels.
        font_family: The name of an installed font.
    """
    from jarlab.kit.javafx import canvas

    drawn: Data = {"shape": shape, "x": x, "y": y, "width": width, "height": height, "radius": radius}
    drawn |= {"x2": x2, "y2": y2, "text": text, "style": style}
    own = canvas.of(caller)
    own.draw(drawn | {"fontSize": font_size, "fontFamily": font_family})
    return {"shapes": len(own.shapes)}


@operation(group="javafx", title="Set the colours", effect=Effect.DRAWS)
def javafx_set_color(
    caller: Caller,
    color: str | None = None,
    fill: str | None = None,
    stroke: str | None = None,
    line_width: Annotated[float, Between(0.01, 1000)] | None = None,
) -> Data:
    """Set the pen for the shapes that follow. A colour is a CSS name, #rrggbb, rgba(…) or hsl(…).

    Args:
        color: For both fill and stroke.
        fill: For the inside of shapes, and for text.
        stroke: For lines and outlines.
        line_width: Of lines and outlines, in pixels.
    """
    from jarlab.kit.javafx import canvas

    own = canvas.of(caller)
    colors = {"fill": color if fill is None else fill, "stroke": color if stroke is None else stroke}
    pen: Data = {name: canvas.color(written) for name, written in colors.items() if written is not None}
    pen |= {"lineWidth": line_width} if line_width else {}
    if not pen:
        raise InvalidParams("javafx_set_color needs color, fill, stroke or lineWidth.")
    own.pen |= pen
    return own.pen


@operation(group="javafx", title="Clear the canvas", effect=Effect.DRAWS)
def javafx_clear_canvas(caller: Caller, background: str | None = None) -> Data:
    """Remove every shape. The pen stays as it is.

    Args:
        background: A new background colour.
    """
    from jarlab.kit.javafx import canvas

    own = canvas.of(caller)
    own.background = own.background if background is None else canvas.color(background)
    own.shapes.clear()
    return own.facts()


@operation(group="javafx", title="Export the canvas", effect=Effect.WRITES)
def javafx_export_image(caller: Caller, path: WritePath | None = None, overwrite: bool = False) -> Picture:
    """Return the canvas as a PNG image, and write it to a file too if one is named.

    Args:
        path: The PNG file.
        overwrite: Replace the file if it exists.
    """
    from jarlab.kit.javafx import canvas

    if path and path.suffix.lower() not in ("", ".png"):
        raise InvalidParams(f"The image is a PNG, and {path.name} would say otherwise.", "End it in .png.")
    if path and path.exists() and not overwrite:
        raise NotAllowed(f"{path} exists already.", "Set overwrite to replace it.")
    own = canvas.of(caller)
    png = own.png()
    facts: Data = {"width": own.width, "height": own.height, "size": len(png)}
    if path:
        atomic.write_bytes(path, png)
        facts["path"] = path
    return Picture(facts, png)
