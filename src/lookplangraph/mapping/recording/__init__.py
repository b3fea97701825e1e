"""Reads a recording into keyframes that stand upright.

`folder.py` and `bag.py` give frames, `keyframes.py` chooses among them, `checks.py` tests that
they fit together, and `gravity.py` levels them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lookplangraph.errors import InputError
from lookplangraph.mapping.recording import bag, checks, folder
from lookplangraph.mapping.recording.gravity import levelling
from lookplangraph.mapping.recording.keyframes import RANGE, Frame, Keyframe, select_keyframes
from lookplangraph.perception.depth import quarter_turns

Progress = Callable[[str, float], None]
"""It is told the stage of the work, and the share of that stage which is done."""


def quietly(stage: str, share: float) -> None:
    """Show no progress."""


@dataclass(frozen=True)
class Recording:
    """A walk with a camera. Poses are in metres, with z up and the floor at zero."""

    keyframes: list[Keyframe]
    skipped: dict[str, list[str]]
    """The names of the frames that could not be used, by the cause."""


def read_recording(path: str | Path, progress: Progress = quietly) -> Recording:
    """A folder of posed frames, or a ROS 2 bag. The same recording always gives the same world."""
    path = Path(path)
    if not path.exists():
        raise InputError(f"{path}: there is no such recording.")
    skipped: dict[str, list[str]] = defaultdict(list)
    reader = bag if bag.is_bag(path) else folder
    chosen = select_keyframes(_reporting(reader.frames_in(path, skipped), progress))
    if not chosen:
        causes = " and ".join(f"{len(names):,} {cause}" for cause, names in skipped.items())
        causes = causes or f"no depth reading within {RANGE:g} m, so its scale may be wrong"
        raise InputError(f"{path}: no frame can be used: it has {causes}.")
    chosen = checks.registered(chosen, str(path))
    checks.check_poses(chosen, str(path))
    to_level = levelling(chosen)
    chosen = [_upright(replace(frame, pose=to_level @ frame.pose)) for frame in chosen]
    checks.check_height(chosen, str(path))
    return Recording(chosen, dict(skipped))


def _reporting(frames: Iterable[Frame], progress: Progress) -> Iterator[Frame]:
    for frame in frames:
        progress("choosing frames", frame.progress)
        yield frame


def _upright(frame: Keyframe) -> Keyframe:
    """Vision models expect a picture the right way up, and some robots' cameras lie on a side."""
    for _ in range(quarter_turns(frame.pose[2, :3])):
        frame = frame.turned()
    return frame
