"""The topics of some real cameras' drivers, and frames to send on them."""

import io
import json
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image as Pictures
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

OPTICAL = "camera_optical"
_REALSENSE = {
    "camera/color/image_raw": ("color", OPTICAL),
    "camera/depth/image_rect_raw": ("depth", "camera_depth_optical"),
    "camera/infra1/image_rect_raw": ("grey", "camera_depth_optical"),
}
_ALIGNED = {"camera/aligned_depth_to_color/image_raw": ("depth", OPTICAL)}
DRIVERS = {
    "realsense": _REALSENSE | _ALIGNED,
    "unaligned realsense": _REALSENSE,
    "compressed": {"camera/color/image_raw/compressed": ("jpeg", OPTICAL)} | _ALIGNED,
    "turtlebot4": {
        "oakd/rgb/preview/image_raw": ("color", OPTICAL),
        "oakd/rgb/preview/image_raw/compressed": ("jpeg", OPTICAL),
    },
    "orbbec": {
        "camera/color/image_raw": ("color", OPTICAL),
        "camera/depth/image_raw": ("depth", OPTICAL),
    },
    "gazebo": {
        "rgbd_camera/image": ("color", OPTICAL),
        "rgbd_camera/depth_image": ("depth", OPTICAL),
    },
    "stretch": _REALSENSE
    | _ALIGNED
    | {
        "gripper_camera/image_rect_raw": ("color", "gripper_optical"),
        "gripper_camera/aligned_depth_to_color/image_raw": ("depth", "gripper_optical"),
    },
}
"""For each, its image topics with what they carry and in which frame."""


def topics_of(driver):
    """With the `CameraInfo` beside each image."""
    topics = dict(DRIVERS[driver])
    for topic, (_, frame) in DRIVERS[driver].items():
        beside = topic.removesuffix("/compressed").rpartition("/")[0]
        topics[f"{beside}/camera_info"] = "info", frame
    return topics


@cache
def messages(stem):
    """Each kind of message for a real frame, or with no stem for a red wall a metre away."""
    color, depth = Pictures.new("RGB", (64, 48), "red"), np.full((48, 64), 1000, "<u2")
    fx, fy, cx, cy = 60, 60, 31.5, 23.5
    if stem:
        folder, name = Path(stem).parent, Path(stem).name
        color = Pictures.open(next(folder.glob(f"{name}.color.*"))).convert("RGB")
        depth = np.array(Pictures.open(f"{stem}.depth.png"), "<u2")
        fx, fy, cx, cy = json.loads((folder / "cameras.json").read_text())[name]["intrinsics"]
    size, width = {"width": color.width, "height": color.height}, color.width
    color.save(file := io.BytesIO(), "JPEG", quality=95)
    return {
        "color": Image(**size, encoding="bgr8", step=3 * width, data=color.tobytes("raw", "BGR")),
        "grey": Image(**size, encoding="mono8", step=width, data=color.convert("L").tobytes()),
        "jpeg": CompressedImage(format="rgb8; jpeg compressed bgr8", data=file.getvalue()),
        "depth": Image(**size, encoding="16UC1", step=2 * width, data=depth.tobytes()),
        "info": CameraInfo(**size, k=np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1], float)),
    }
