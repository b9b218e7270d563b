"""What a baseline holds, where it lives, and what happens when it is missing or damaged."""

import json
import shutil

import numpy as np
import pytest
import xxhash
from PIL import Image

import simcli
from tests.golden.project import RATTLE, TABLE, Project

FILES = ["baseline.json", "events.jsonl", "frame-000030.png", "frames.txt", "scenario.toml"]


def key_frames(project):
    return sorted(int(path.stem[6:]) for path in project.baseline().glob("*.png"))


def test_a_baseline_holds_what_a_run_gives(table):
    images = []
    summary = simcli.run("table.toml", "run", ["jsonl"], on_frame=lambda f: images.append(f.image))
    folder = table.baseline()

    header = json.loads((folder / "baseline.json").read_text())
    assert (header["version"], header["digest"]) == (1, summary.digest)
    assert {"physics_revision", "picture_revision"} < header["software"].keys()
    assert simcli.run(folder / "scenario.toml").digest == summary.digest

    lines = (folder / "frames.txt").read_text().splitlines()
    hashes = [xxhash.xxh3_64_hexdigest(image.convert("RGBA").tobytes()) for image in images]
    assert [word for line in lines for word in line.split()[1:]] == hashes
    assert key_frames(table) == [0, 30, 59]
    with Image.open(folder / "frame-000030.png") as key_frame:
        assert np.array_equal(key_frame, images[30])

    logged, stored = (
        [json.loads(line) for line in path.read_text().splitlines()]
        for path in (table.root / "run/collisions.jsonl", folder / "events.jsonl")
    )
    assert stored == [{key: event[key] for key in event if key != "frame"} for event in logged]


def test_a_million_events_take_no_more_room_than_a_thousand(project):
    project.write("slow.toml", RATTLE)
    project.write("fast.toml", RATTLE.replace("50000", "50000000"))
    said = project.record()
    assert "1,001 events" in said and "1,000,001 events" in said
    slow, fast = (
        sum(path.stat().st_size for path in project.baseline(stem).iterdir())
        for stem in ("slow", "fast")
    )
    assert fast < 1.25 * slow < 100_000


@pytest.mark.parametrize(
    ("frames", "chosen"), [("45,0.5s,100%,45", [15, 45, 59]), ("2s", [59]), ("none", [])]
)
def test_frames_chooses_the_key_frames_and_is_remembered(table, frames, chosen):
    assert "the key frames are now" in table.record(f". --frames {frames}")
    assert key_frames(table) == chosen
    table.check()
    table.edit("#20c040", "#ff0000")
    table.failure(". --tolerance 1")
    table.record()
    assert key_frames(table) == chosen


@pytest.mark.parametrize("frames", ["60", "2.1s", "101%", "-1", "first", "1,,2", ""])
def test_a_frame_that_is_not_there_is_refused(table, frames):
    assert "--frames" in table.record(f". --frames={frames}", status=2)
    assert key_frames(table) == [0, 30, 59]


def test_a_deleted_baseline_fails_and_says_how_to_record_one(table):
    shutil.rmtree(table.baseline())
    said = table.failure()
    assert "the baseline is missing" in said
    table.simcli(*said.partition("To record one: simcli ")[2].splitlines()[0].split())
    table.check()


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("kept", [None, 0, 0.5])
def test_a_deleted_or_truncated_file_fails_until_it_is_recorded_again(table, name, kept):
    file = table.baseline() / name
    whole = file.read_bytes()
    if kept is None:
        file.unlink()
    else:
        file.write_bytes(whole[: int(kept * len(whole))])
    said = table.failure()
    assert "the baseline is damaged" in said
    assert f"{name} is {'missing' if kept is None else 'cut short'}" in said
    assert "To record one: simcli golden record table.toml" in said
    assert "the baseline was damaged" in table.record()
    assert file.read_bytes() == whole


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"version": 2}, "from a newer simcli"),
        ({"version": None}, 'no valid "version"'),
        ({"fps": 0}, 'no valid "fps"'),
        ({"fps": 1e308}, "does not agree with frames.txt"),
        ({"checkpoints": []}, 'no valid "checkpoints"'),
        ({"key_frames": [60]}, "does not agree with frames.txt"),
    ],
)
def test_an_edited_header(table, fields, complaint):
    header = table.baseline() / "baseline.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | fields))
    assert complaint in table.failure()


def test_a_key_frame_that_shows_something_else(table):
    shutil.copy(table.baseline() / "frame-000000.png", table.baseline() / "frame-000030.png")
    assert "frame-000030.png does not show frame 30" in table.failure()
    (table.baseline() / "frame-000030.png").write_text("version https://git-lfs.github.com/spec/v1")
    assert "git lfs pull" in table.failure()


def test_a_checkout_elsewhere_with_other_line_ends_passes(table, tmp_path_factory, monkeypatch):
    clone = Project(shutil.copytree(table.root, tmp_path_factory.mktemp("deeper") / "clone"))
    for file in clone.baseline().iterdir():
        if file.suffix != ".png":
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.chdir(clone.root)
    clone.check()
    monkeypatch.chdir(clone.root.parent)
    clone.check("clone/table.toml --dir clone/golden")
    clone.check("clone")


def test_two_scenarios_with_one_stem_have_a_baseline_each(project):
    project.write("a/table.toml", TABLE)
    project.write("b/table.toml", TABLE.replace("[100, 0]", "[90, 0]"))
    project.record("a/table.toml")
    assert "the baseline is missing" in project.failure("b/table.toml")
    project.record("b")
    assert "2 passed" in project.check("a b a/../a/table.toml")


def test_a_moved_scenario_is_told_of_the_baseline_that_it_left(table):
    table.write("new/table.toml", TABLE)
    (table.root / "table.toml").unlink()
    assert "is the baseline of table.toml, which is gone" in table.failure()


def test_a_search_passes_over_what_is_no_scenario(table):
    simcli.run("table.toml", "out/table", [])
    table.write("pyproject.toml", '[project]\nname = "mine"')
    table.write("plan.toml", "version = 1\nseeds = 3\n[vary]\nduration = [1, 2]")
    table.write(".hidden/table.toml", TABLE)
    assert table.check().endswith("\n1 passed\n")


def test_a_check_that_finds_no_scenario_fails(project):
    assert "no scenario was found" in project.failure()
    assert "no scenario was found" in project.record(status=2)
    assert "absent: no such file or folder" in project.check("absent", status=2)


@pytest.mark.parametrize("option", ["--dir", "-o"])
def test_a_file_where_a_folder_belongs(table, option):
    assert "a folder is needed" in table.check(f". {option} table.toml", status=2)
