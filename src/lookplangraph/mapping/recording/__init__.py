"""Reads a recording of a walk with a depth camera, and gives its keyframes with z up.

`frame_folder.py` and `bag.py` read the frames, and `keyframes.py` chooses among them. Then
`registration.py` lays their depth over their colour, `pose_checks.py` tests that their poses fit,
and `gravity.py` levels them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lookplangraph.errors import InputError
from lookplangraph.mapping import Progress, no_progress
from lookplangraph.mapping.recording import bag, frame_folder
from lookplangraph.mapping.recording.gravity import levelling_transform
from lookplangraph.mapping.recording.keyframes import RANGE, Frame, Keyframe, select_keyframes
from lookplangraph.mapping.recording.pose_checks import check_height, check_poses
from lookplangraph.mapping.recording.registration import registered
from lookplangraph.perception.depth import quarter_turns


@dataclass(frozen=True)
class Recording:
    """A walk with a camera. Poses are in metres, with z up and the floor at zero."""

    keyframes: list[Keyframe]
    skipped: dict[str, list[str]]
    """The names of the frames that could not be used, by the cause."""


def read_recording(path: str | Path, progress: Progress = no_progress) -> Recording:
    """Read a folder of posed frames, or a ROS 2 bag. A recording is always levelled alike."""
    path = Path(path)
    if not path.exists():
        raise InputError(f"{path}: there is no such recording.")
    skipped: dict[str, list[str]] = defaultdict(list)
    reader = bag if bag.is_bag(path) else frame_folder
    chosen = select_keyframes(_reporting(reader.frames_in(path, skipped), progress))
    if not chosen:
        causes = " and ".join(f"{len(names):,} {cause}" for cause, names in skipped.items())
        causes = causes or f"no depth reading within {RANGE:g} m, so its scale may be wrong"
        raise InputError(f"{path}: no frame can be used: it has {causes}.")
    chosen = registered(chosen, str(path))
    check_poses(chosen, str(path))
    to_level = levelling_transform(chosen)
    chosen = [_upright(replace(frame, pose=to_level @ frame.pose)) for frame in chosen]
    check_height(chosen, str(path))
    return Recording(chosen, dict(skipped))


def _reporting(frames: Iterable[Frame], progress: Progress) -> Iterator[Frame]:
    for frame in frames:
        progress("choosing frames", frame.progress)
        yield frame


def _upright(frame: Keyframe) -> Keyframe:
    """Turn a frame the right way up, as vision models expect. Some cameras lie on their side."""
    for _ in range(quarter_turns(frame.pose[2, :3])):
        frame = frame.turned()
    return frame
