"""Seeded random scenes, about 100 × `scale` wide, in which much happens within two seconds."""

import math
import random

SHAPES = ("circle", "rect", "polygon", "segment", "ring")
KINDS = {
    "gas": {},
    "sizes": {"giants": True},
    "shapes": {"obstacles": 6},
    "gravity": {"obstacles": 6, "force": "gravity"},
    "settling": {"obstacles": 6, "force": "gravity", "lossy": True, "count": 5},
    "table": {"obstacles": 4, "force": "rolling", "lossy": True},
    "periodic": {"obstacles": 2, "walls": "periodic", "lossy": True},
    "traffic": {"obstacles": 3, "force": "gravity", "walls": ["bottom"], "comings": True},
    "machines": {"obstacles": 3, "movers": True, "comings": True, "lossy": True},
    "lifts": {"obstacles": 3, "movers": True, "force": "gravity", "lossy": True, "count": 5},
}


def scene(kind, seed, scale=1.0):
    return _Dealer(random.Random(f"{kind} {seed}"), scale).scene(seed, **KINDS[kind])


class _Dealer:
    def __init__(self, dice, scale):
        self.dice, self.scale = dice, scale

    def length(self, low, high):
        return self.dice.uniform(low, high) * self.scale

    def span(self, low, high):
        return {"min": low * self.scale, "max": high * self.scale}

    def place(self):
        """Clear of the top left corner, where the emitter is."""
        return [self.length(30, 85), self.length(30, 65)]

    def scene(
        self, seed, *, obstacles=0, force=None, walls="all", lossy=False, count=20,
        giants=False, comings=False, movers=False,
    ):  # fmt: skip
        dice = self.dice
        world = {"size": [self.length(100, 120), self.length(80, 100)], "walls": walls}
        if force == "gravity":
            world["gravity"] = [dice.choice([0, self.length(-80, 80)]), self.length(100, 400)]
        elif force == "rolling":
            world["rolling_friction"] = self.length(20, 90)
        if lossy:
            world["restitution"] = dice.choice([0, 0.3, 0.5, 0.8, 0.95])
        moving = {"speed": self.span(0, 120), "mass": {"min": 0.2, "max": 5}}
        fills = [{"name": "small", "count": count, "radius": self.span(0.8, 3), **moving}]
        if giants:
            fills[0].update(count=2 * count, radius=self.span(0.5, 1.5))
            sizes = [{"count": 1, "radius": self.length(r, 1.2 * r), **moving} for r in (22, 5)]
            fills = sizes + fills
        document = {"duration": 2, "seed": seed, "world": world, "fill": fills}
        document["obstacle"] = [self.obstacle(lossy) for _ in range(obstacles)]
        if movers:
            document["obstacle"] += self.movers()
        if comings:
            source = {"position": [self.span(4, 7), self.span(4, 7)], "radius": self.span(1, 3)}
            document["emitter"] = [{"count": 8, "interval": 0.03, **source, **moving}]
            actions = ("count", "count", "count", "remove", "respawn")
            document["sensor"] = [self.sensor(action) for action in actions]
        return document

    def obstacle(self, lossy):
        dice, (x, y) = self.dice, self.place()
        keys = {"shape": (shape := dice.choice(SHAPES))}
        if shape == "circle":
            keys.update(position=[x, y], radius=self.length(0.2, 12))
        elif shape == "ring":
            start = dice.uniform(0, 360)
            gap = [start, start + dice.uniform(10, 200)]
            keys.update(position=[x, y], radius=self.length(4, 20), gap=gap)
        elif shape == "rect":
            angle = dice.choice([0, 45, dice.uniform(0, 180)])
            keys.update(position=[x, y], size=[self.length(1, 30), self.length(1, 12)], angle=angle)
        else:
            # Corners in order round a centre: often concave, and never crossing.
            corners = dice.randint(4, 7)
            turns = [(n + 0.8 * dice.random()) * math.tau / corners for n in range(corners)]
            spokes = [(self.length(3, 18), turn) for turn in turns]
            keys["points"] = [[x + r * math.cos(t), y + r * math.sin(t)] for r, t in spokes]
        if lossy and dice.random() < 0.3:
            keys["restitution"] = dice.random()
        return keys

    def movers(self):
        legs = [[t, self.length(-8, 8), self.length(-8, 8)] for t in (0.3, 0.7)]
        carried = self.obstacle(False) | {"motion": {"offsets": [*legs, [1, 0, 0]], "loop": True}}
        follow = {"target": "small.0", "max_speed": self.length(30, 200), "interval": 0.1}
        size = [self.length(1, 3), self.length(8, 20)]
        paddle = {"shape": "rect", "position": [self.length(92, 94), 40 * self.scale], "size": size}
        return [carried, paddle | {"follow": follow}]

    def sensor(self, action):
        largest = 25 if action == "count" else 8
        if self.dice.random() < 0.5:
            keys = {"shape": "circle", "radius": self.length(2, largest)}
        else:
            size = [self.length(1, 2 * largest), self.length(1, 2 * largest)]
            keys = {"shape": "rect", "size": size, "angle": self.dice.uniform(0, 90)}
        return {"position": self.place(), "action": action, **keys}
