"""The largest of everything that a scenario may ask for: well above real use, short of a hang."""

VERSION = 1
"""The newest scenario format that this release reads."""

FILE_BYTES = 16 * 1024 * 1024
NESTING = 16
TABLES = 100_000
TEXT_LENGTH = 200
"""Of a name."""

LARGEST = 1e15
SMALLEST = 1e-15
"""Bounds on any number's size, and on a positive one: products of a dozen stay within float64."""

BODIES = 4_000_000
OBSTACLES = 1_000_000
"""Obstacles and sensors, each counted with its repeats."""
POINTS = 100_000
"""Of one polygon, chain or motion."""
PINGS = 1_000_000
BEAMS = 100_000

FRAMES = 10_000_000
PICTURE_SIDE = 16_384
PICTURE_PIXELS = 8192 * 8192
IMAGE_PIXELS = 8192 * 8192
"""Of an image file that a scenario names."""
