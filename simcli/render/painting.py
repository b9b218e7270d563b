"""A list of shapes to pixels."""

from simcli.numerics.jit import Table, entry_point
from simcli.render.circles import paint_arc, paint_disc, paint_small_disc
from simcli.render.layout import Form, Surface
from simcli.render.polygons import paint_line, paint_polygon

_SMALL_RADIUS = 8.0


@entry_point("the renderer")
def paint_shapes(surface: Surface, stamps: Table, points: Table) -> None:
    height, width = surface.pixels.shape
    for index in range(len(stamps)):
        stamp = stamps[index]
        reach = stamp.radius + stamp.width + 2.0
        in_view = -reach < stamp.x < width + reach and -reach < stamp.y < height + reach
        if not (in_view and stamp.opacity > 0.0):
            continue
        small = stamp.radius <= _SMALL_RADIUS and stamp.width <= 1.0 and not surface.hard
        if stamp.form == Form.DISC and small:
            paint_small_disc(surface.pixels, stamp)
        elif stamp.form == Form.DISC:
            paint_disc(surface.pixels, surface.hard, stamp)
        elif stamp.form == Form.ARC:
            paint_arc(surface.pixels, surface.hard, stamp)
        elif stamp.form == Form.POLYGON:
            paint_polygon(surface, points, stamp)
        else:
            paint_line(surface, points, stamp)
