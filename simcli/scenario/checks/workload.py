"""How much a scenario asks for, counted from its keys alone, against the limits."""

from collections.abc import Iterable, Iterator

from simcli.errors import KeyPath, Mistake
from simcli.scenario import limits
from simcli.scenario.checks.names import BODIES
from simcli.scenario.model import Scenario
from simcli.scenario.model.overlays import Strobe
from simcli.scenario.model.settings import MASK_FORMATS, PICTURE_FORMATS
from simcli.scenario.view import view_of

FRAME_FORMATS = PICTURE_FORMATS | MASK_FORMATS | {"npz"}
"""The formats that hold something for each frame."""

_Shares = Iterable[tuple[float, KeyPath]]
"""Amounts, each with the key that asks for it."""


def check_frames(scenario: Scenario) -> None:
    """Refuse a scenario whose frames are too many to make. Loading allows a hundred times more."""
    if mistakes := _too_many_frames(scenario, limits.FRAMES):
        raise scenario.error(mistakes)


def too_many_objects(scenario: Scenario) -> Iterator[Mistake]:
    bodies = [(count, path) for count, _, path in _objects(scenario, " ".join(BODIES))]
    yield from _over(bodies, limits.BODIES, "bodies", "Lower the count.")
    fixed = [(count, path) for count, _, path in _objects(scenario, "obstacle sensor")]
    yield from _over(fixed, limits.OBSTACLES, "obstacles and sensors", "Repeat it less.")
    shaped = _objects(scenario, "body fill emitter obstacle")
    corners = [(count * points, (*path[:2], "points")) for count, points, path in shaped]
    yield from _over(corners, limits.CORNERS, "corners", "Use fewer points, or fewer copies.")
    pings = [(ping.count, ("ping", index, "count")) for index, ping in enumerate(scenario.ping)]
    yield from _over(pings, limits.PINGS, "pings", "Lower the count.")


def too_many_steps(scenario: Scenario) -> Iterator[Mistake]:
    duration, fix = scenario.duration, "Make them less frequent, or shorten duration."
    path = ("world", "tick_rate") if scenario.world.given("tick_rate") else ("duration",)
    too_many = _over([(duration * scenario.world.tick_rate, path)], limits.TICKS, "ticks", fix)
    if too_many and scenario.solver == "contact":
        yield from too_many
    if scenario.waves.tick is not None:
        ticks = [(duration / scenario.waves.tick, ("waves", "tick"))]
        yield from _over(ticks, limits.WAVE_TICKS, "ticks", fix)
    yield from _over(_turns(scenario), limits.TURNS, "changes of course", fix)
    repeating = enumerate(scenario.rule)
    timed = [(duration / r.interval, ("rule", n, "interval")) for n, r in repeating if r.interval]
    yield from _over(timed, limits.TIMED, "firings", fix)
    if scenario.sample_interval:
        samples = [(duration / scenario.sample_interval, ("sample_interval",))]
        yield from _over(samples, limits.SAMPLES, "samples", fix)
    casts, rays = [], []
    for index, scanner in enumerate(scenario.scanner):
        count = duration // scanner.interval + 1
        casts.append((count, ("scanner", index, "interval")))
        rays.append((count * scanner.beams, ("scanner", index, "beams")))
    yield from _over(casts, limits.CASTS, "casts", fix) or _over(rays, limits.RAYS, "rays", fix)


def too_much_to_show(scenario: Scenario) -> Iterator[Mistake]:
    render = scenario.render
    if render.start > scenario.duration:
        problem = f"is after the run ends, at {scenario.duration:g} s"
        yield Mistake(problem, "Lower it, or lengthen duration.", ("render", "start"))
    yield from _too_many_frames(scenario, limits.NUMBERED_FRAMES)
    width, height, _ = view_of(scenario)
    if max(width, height) > limits.PICTURE_SIDE or width * height > limits.PICTURE_PIXELS:
        problem = (
            f"makes frames of {_amount(width)} × {_amount(height)} pixels: the limit is "
            f"{limits.PICTURE_SIDE:,} a side and {limits.PICTURE_PIXELS:,} in all"
        )
        keys = ("resolution",) * (render.resolution > 1) + ("size", "width")
        yield Mistake(problem, "Lower it.", ("render", next(filter(render.given, keys), "scale")))


def _too_many_frames(scenario: Scenario, limit: int) -> list[Mistake]:
    render = scenario.render
    frames = (scenario.duration - render.start) * render.fps / render.speed
    # Blame whichever is the furthest from ordinary.
    suspects: _Shares = [
        (scenario.duration / 10, ("duration",)),
        (render.fps / 30, ("render", "fps")),
        (1 / render.speed, ("render", "speed")),
    ]
    fix = "Shorten duration, lower render.fps or raise render.speed."
    if frames <= limits.NUMBERED_FRAMES:
        fix += " A run that writes only logs may be longer."
    too_many = _over([(frames, max(suspects)[1])], limit, "frames", fix)
    return too_many or _over(_samples(scenario), limit, "samples", "Raise it, or shorten duration.")


def _samples(scenario: Scenario) -> _Shares:
    """The times, other than the frames', at which the picture notes where the bodies are."""
    render, camera = scenario.render, scenario.camera
    if strobe := render.overlay("strobe", Strobe):
        yield (scenario.duration - render.start) / strobe.interval, ("render", "strobe")
    if camera.follows:
        yield scenario.duration / camera.sample_interval(render.speed), ("camera", "smooth")


def _objects(scenario: Scenario, kinds: str) -> Iterator[tuple[int, int, KeyPath]]:
    """For each table, how many objects it makes, the corners of each, and the key that counts."""
    for kind, index, table in scenario.tables(kinds.split()):
        keys = vars(table)
        corners = len(keys.get("points") or ())
        if repeat := keys.get("repeat"):
            yield repeat.copies, corners, (kind, index, "repeat", "count")
        else:
            yield keys.get("count", 1), corners, (kind, index, "count")


def _turns(scenario: Scenario) -> _Shares:
    for index, obstacle in enumerate(scenario.obstacle):
        time = scenario.duration * (obstacle.repeat.copies if obstacle.repeat else 1)
        if obstacle.follow is not None:
            yield time / obstacle.follow.interval, ("obstacle", index, "follow", "interval")
        motion = obstacle.motion
        if motion is not None and motion.loop and (period := motion.offsets[-1][0]):
            yield time / period * len(motion.offsets), ("obstacle", index, "motion", "offsets")


def _over(shares: _Shares, limit: int, things: str, fix: str) -> list[Mistake]:
    """A mistake at the largest share, if the shares add up to more than the limit."""
    shares = list(shares)
    if not shares or (total := sum(amount for amount, _ in shares)) < limit + 0.5:
        return []
    _, path = max(shares, key=lambda share: share[0])
    return [Mistake(f"makes {_amount(total)} {things} in all: the limit is {limit:,}", fix, path)]


def _amount(number: float) -> str:
    return f"{number:,.0f}" if number < 1e15 else f"{number:.3g}"
