"""What is kept of the edges that were fused."""

from simcli.jit.rows import Int32, Row


class FusedEdge(Row):
    """An edge that a longer one stands for. These are sorted by their leads, and along each."""

    piece: Int32
    lead: Int32
    """Shapes. NONE leads an edge that lies between two solids."""
    x: float
    y: float
    reach: float
    """The piece's own end and reach, which a lead has given up."""
