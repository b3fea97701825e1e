import io
import struct
from types import SimpleNamespace as Message

import numpy as np
import pytest
from PIL import Image

from lookplangraph.errors import InputError
from lookplangraph.perception.ros_images import depth_of

INFO = Message(k=[20, 0, 8, 0, 20, 8, 0, 0, 1], width=16, height=16)


def compressed_floats(header):
    png = io.BytesIO()
    Image.fromarray(np.full((16, 16), 50, np.uint16)).save(png, "PNG")
    return Message(format="32FC1; compressedDepth", data=header + png.getvalue())


def test_compressed_floats_are_read_by_their_header_and_refused_without_it():
    header = struct.pack("<iff", 0, 80, 10)
    assert depth_of(compressed_floats(header), INFO, None).metres == pytest.approx(2)
    with pytest.raises(InputError, match="lacks the header"):
        depth_of(compressed_floats(b""), INFO, None)
