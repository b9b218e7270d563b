"""`balls.toml` as a GIF, the way a script does it: Pymunk, Pillow and imageio.

    python output_peer.py SCENE.json OUT.gif

It draws what simcli draws, arrows and counters too, at the 50 frames a second that a GIF can
play. Pillow's shapes have hard edges, so it draws at three times the size and reduces.
"""

import itertools
import json
import sys
from pathlib import Path

import imageio.v3 as imageio
import numpy as np
import pymunk
from PIL import Image, ImageDraw, ImageFont

FPS, STEPS_A_FRAME, ZOOM = 50, 12, 3
INK = "#2b2d42"


def box(width, height):
    space = pymunk.Space()
    corners = [(-50, -50), (width + 50, -50), (width + 50, height + 50), (-50, height + 50)]
    for start, end in itertools.pairwise([*corners, corners[0]]):
        wall = pymunk.Segment(space.static_body, start, end, 50)
        wall.elasticity = 1
        space.add(wall)
    return space


def add_ball(space, ball):
    body = pymunk.Body(1, float("inf"))
    body.position, body.velocity = ball["position"], ball["velocity"]
    shape = pymunk.Circle(body, ball["radius"])
    shape.elasticity = 1
    space.add(body, shape)
    return shape, ball["color"]


def draw(size, balls, collisions, font):
    image = Image.new("RGB", (size[0] * ZOOM, size[1] * ZOOM), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, image.width - 1, image.height - 1), outline=INK, width=2 * ZOOM)
    for shape, color in balls:
        pen.circle(shape.body.position * ZOOM, shape.radius * ZOOM, color)
    for shape, _ in balls:
        start, velocity = shape.body.position * ZOOM, shape.body.velocity
        tip, head = start + velocity * 0.25 * ZOOM, velocity.normalized() * 8 * ZOOM
        barb = head.perpendicular() * 0.45
        pen.line((start, tip - head), INK, 5)
        pen.polygon((tip, tip - head + barb, tip - head - barb), INK)

    image = image.reduce(ZOOM)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((size[0] - 141, 8, size[0] - 8, 50), 5, "#e9eaed")
    for y, name, count in ((14, "bodies", len(balls)), (31, "collisions", collisions)):
        pen.text((size[0] - 133, y), name, "#6b7280", font)
        pen.text((size[0] - 16, y), str(count), INK, font, anchor="ra")
    return np.asarray(image)


def main(scene_file, gif_file):
    scene = json.loads(Path(scene_file).read_bytes())
    space, font = box(*scene["size"]), ImageFont.load_default(13)
    waiting, balls, collisions, frames = scene["balls"], [], [], []
    space.on_collision(begin=lambda *_: collisions.append(None))
    for index in range(round(scene["duration"] * FPS)):
        while waiting and waiting[0]["time"] <= index / FPS:
            balls.append(add_ball(space, waiting.pop(0)))
        frames.append(draw(scene["size"], balls, len(collisions), font))
        for _ in range(STEPS_A_FRAME):
            space.step(1 / FPS / STEPS_A_FRAME)
    imageio.imwrite(gif_file, frames, duration=1000 / FPS, loop=0)


if __name__ == "__main__":
    main(*sys.argv[1:])
