"""The numbers that set how finely the contact solver works. Each of them changes its bits."""

SLOP = 0.005
"""Surfaces within this share of the smaller inner radius of each other can press."""

SINK = 0.25
"""The share of the slop by which surfaces that touch may sink before they are looked at again."""

GIVE = 4.0
"""A lasting contact that would close by more than this many slops in a tick takes an impact."""

HOLD = 5.0
"""A lasting contact ends when it has opened by this many slops."""

USUAL_TICK_RATE = 240.0
SUBSTEPS = 10

STIFFNESS = 70.0
"""With so many substeps a contact is a spring of this × its reduced mass × the tick rate²."""

MOST_STRAIN = 400_000
"""A body that takes more impacts than this in one tick is jammed."""
