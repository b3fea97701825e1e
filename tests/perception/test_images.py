import pytest
from PIL import Image, ImageChops, ImageStat

from lookplangraph.errors import InputError
from lookplangraph.perception import images
from lookplangraph.perception.images import LONGEST_SIDE, load_image


def picture(size=(120, 80)):
    """Grey, with a white corner that shows which way is up."""
    image = Image.new("RGB", size, (90, 90, 90))
    image.paste("white", (0, 0, size[0] // 2, size[1] // 2))
    return image


def assert_same(loaded, expected):
    assert (loaded.mode, loaded.size) == ("RGB", expected.size)
    assert max(ImageStat.Stat(ImageChops.difference(loaded, expected)).mean) < 3


@pytest.mark.parametrize(
    ("mode", "name"),
    [
        ("RGB", "a.webp"),
        ("RGB", "a.HEIC"),
        ("RGB", "a.JPG"),
        ("L", "a.jpg"),
        ("CMYK", "a.jpg"),
        ("CMYK", "a.tiff"),
        ("RGBA", "a.png"),
        ("LA", "a.png"),
        ("RGB", "a.gif"),
        ("RGB", "a.bmp"),
    ],
)
def test_every_kind_of_file_gives_the_same_picture(tmp_path, mode, name):
    picture().convert(mode).save(tmp_path / name)
    assert_same(load_image(tmp_path / name), picture())


@pytest.mark.parametrize(("name", "scale"), [("a.png", 257), ("a.png", 16), ("a.tiff", 257)])
def test_deep_grey_is_scaled_and_not_clipped(tmp_path, name, scale):
    picture().convert("I").point(lambda v: v * scale).convert("I;16").save(tmp_path / name)
    assert_same(load_image(tmp_path / name), picture())


def test_what_is_transparent_becomes_white(tmp_path):
    image = picture().convert("RGBA")
    image.paste((0, 0, 0, 0), (0, 0, 60, 40))
    image.save(tmp_path / "a.png")
    assert_same(load_image(tmp_path / "a.png"), picture())


@pytest.mark.parametrize("name", ["a.jpg", "a.webp", "a.png", "a.tiff"])
def test_a_photo_taken_sideways_is_turned_and_loses_its_metadata(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture().rotate(90, expand=True).save(tmp_path / name, exif=exif)
    loaded = load_image(tmp_path / name)
    assert_same(loaded, picture())
    assert not loaded.info


@pytest.mark.slow
def test_48_megapixels_are_scaled_down(tmp_path):
    picture((8000, 6000)).save(tmp_path / "a.jpg")
    assert_same(load_image(tmp_path / "a.jpg"), picture((LONGEST_SIDE, 960)))


@pytest.mark.parametrize("side", [11_500, 20_000])
@pytest.mark.slow
def test_too_many_pixels_are_refused(tmp_path, side):
    Image.new("1", (side, side)).save(tmp_path / "a.png")
    with pytest.raises(InputError, match="limit of 120 megapixels"):
        load_image(tmp_path / "a.png")


def test_too_many_bytes_are_refused(tmp_path):
    with (tmp_path / "a.jpg").open("wb") as file:
        file.truncate(images.MAX_MEGABYTES * 10**6 + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        load_image(tmp_path / "a.jpg")


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tiff"])
@pytest.mark.parametrize("kept", [0, 0.02, 0.6])
def test_a_cut_file_is_refused_by_name(tmp_path, name, kept):
    path = tmp_path / name
    Image.linear_gradient("L").save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(InputError, match=f"{name}: (not a picture|the picture is damaged)"):
        load_image(path)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        load_image(tmp_path / "a.jpg")
    with pytest.raises(InputError, match="not a file"):
        load_image(tmp_path)
