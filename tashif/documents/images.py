"""The one reader of users' images, for sets and engines alike: checked, upright and 8-bit."""

import io
import re
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from tashif.errors import InputError, MissingDependencyError

MAX_SIDE = 30_000  # Tesseract fails above 32,767
MAX_PIXELS = 50_000_000
MAX_PAGES = 1_000

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".avif"}
    | {".jp2", ".pbm", ".pgm", ".ppm", ".pnm", ".heic", ".heif", ".hif"}
)
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF", "AVIF", "JPEG2000", "PPM")
_LIMITS = f"the limit of {MAX_SIDE:,} pixels a side and {MAX_PIXELS // 10**6} megapixels"
_UNNAMED = Path("The page")  # in messages, for a file in memory
_ORIENTATION, _SUBFILE_TYPE, _PHOTOMETRIC = 274, 254, 262
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_HEIF_TURN, _HEIF_HEADER_BYTES = re.compile(rb"\0\0\0\x09(?:irot|imir)"), 1 << 20
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, KeyError, struct.error)

Size = tuple[int, int]


def check_image(path: Path) -> tuple[Size, ...]:
    """The upright size of each page. Raises InputError unless the whole file can be read."""
    with _opened(path) as image:
        if image.format == "PNG":
            image.verify()  # checks every chunk without holding the pixels
    with _opened(path) as image:
        sizes = []
        for frame in _page_frames(image, path):
            image.seek(frame)
            if image.format == "TIFF":
                sizes.append(_upright(image).size)
            else:
                size = image.size
                image.draft("L", (1, 1))  # a JPEG decodes at an eighth of its size
                image.load()
                turned = image.getexif().get(_ORIENTATION) in (5, 6, 7, 8)
                sizes.append((size[1], size[0]) if turned else size)
        return tuple(sizes)


def open_image(path: Path, page: int = 0) -> Image.Image:
    """One page, upright, in mode L or RGB, with transparency laid on white and no metadata."""
    with _opened(path) as image:
        return _plain_page(image, _page_frames(image, path)[page])


def decode_image(content: bytes) -> Image.Image:
    """Every page of a file in memory, each as `open_image` gives it, one below the other."""
    with _opened(_UNNAMED, content) as image:
        return stack([_plain_page(image, frame) for frame in _page_frames(image, _UNNAMED)])


def plain_file(content: bytes) -> bytes:
    """The file itself if any program would decode it as `decode_image` does, and else a PNG."""
    with _opened(_UNNAMED, content) as image:
        if _is_plain(image):
            return content
    return png_bytes(decode_image(content))


def image_file(path: Path, page: int = 0) -> tuple[bytes, str]:
    """A page as a file and its suffix. A plain JPEG keeps its coded pixels; the rest become PNG."""
    with _opened(path) as image:
        if image.format in ("JPEG", "MPO") and image.mode in ("L", "RGB") and is_upright(image):
            return _jpeg_without_metadata(path.read_bytes()), ".jpg"
    return png_bytes(open_image(path, page)), ".png"


def is_upright(image: Image.Image) -> bool:
    """Whether a viewer shows it as it is stored."""
    return bool(image.getexif().get(_ORIENTATION, 1) == 1)


def png_bytes(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def stacked_size(sizes: Sequence[Size]) -> Size:
    return max(width for width, _ in sizes), sum(height for _, height in sizes)


def stack(pages: Sequence[Image.Image]) -> Image.Image:
    """The pages one below the other, on white."""
    mode = "L" if all(page.mode == "L" for page in pages) else "RGB"
    sheet = Image.new(mode, stacked_size([page.size for page in pages]), "white")
    top = 0
    for page in pages:
        sheet.paste(page, (0, top))
        top += page.height
    return sheet


def within_limits(size: Size) -> bool:
    return max(size) <= MAX_SIDE and size[0] * size[1] <= MAX_PIXELS


@contextmanager
def _opened(path: Path, content: bytes | None = None) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings():
            # Pillow only warns when a TIFF ends before its next page, and drops that page.
            warnings.simplefilter("ignore")
            with (
                path.open("rb") if content is None else io.BytesIO(content) as file,
                Image.open(file, formats=_formats_for(file, path)) as image,
            ):
                if image.format == "TIFF":
                    warnings.filterwarnings("error", "(Corrupt EXIF|Possibly corrupt|Truncated)")
                elif image.format == "HEIF":
                    _keep_exif_turn(image, file)
                _check_size(image, path)
                yield image
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: larger than {_LIMITS}; scale it down.") from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{path}: not an image, or a damaged one; save it again as PNG, JPEG or TIFF."
        ) from error
    except (*_DAMAGE, UserWarning, RuntimeError) as error:
        raise InputError(
            f"{path}: the image is cut short or damaged ({error}); copy or scan it again."
        ) from error


def _formats_for(file: BinaryIO, path: Path) -> tuple[str, ...]:
    head = file.read(32)
    if head[4:8] != b"ftyp" or b"avif" in head or b"avis" in head:
        return _FORMATS
    try:
        import pillow_heif
    except ImportError as error:
        raise MissingDependencyError(
            f"{path}: reading HEIC photos needs: pip install pillow-heif"
        ) from error
    pillow_heif.register_heif_opener()
    return ("HEIF",)


def _keep_exif_turn(image: Image.Image, file: BinaryIO) -> None:
    """HEIC's decoder applies the file's own turn and drops EXIF's, even if that is the only one."""
    file.seek(0)
    if not _HEIF_TURN.search(file.read(_HEIF_HEADER_BYTES)):
        image.getexif()[_ORIENTATION] = image.info.get("original_orientation") or 1


def _check_size(image: Image.Image, path: Path) -> None:
    if not within_limits(image.size):
        raise InputError(
            f"{path}: {image.width:,} x {image.height:,} pixels is over {_LIMITS}; scale it down."
        )


def _page_frames(image: Image.Image, path: Path) -> list[int]:
    """Only a TIFF has pages: other formats' further frames are previews or animation."""
    if image.format != "TIFF":
        return [image.tell()]  # a HEIC file's main picture need not be its first
    count: int = getattr(image, "n_frames", 1)
    if count > MAX_PAGES:
        raise InputError(f"{path}: {count:,} pages is over the limit of {MAX_PAGES:,}; split it.")
    frames = []
    for frame in range(count):
        image.seek(frame)
        _check_size(image, path)
        is_thumbnail = image.getexif().get(_SUBFILE_TYPE, 0) & 1
        if not is_thumbnail:
            frames.append(frame)
    return frames or [0]


def _plain_page(image: Image.Image, frame: int) -> Image.Image:
    image.seek(frame)
    if _is_deep_colour(image):
        _read_every_bit(image, frame)
    plain = _eight_bit(_upright(image), _white_is_zero(image))
    return Image.frombytes(plain.mode, plain.size, plain.tobytes())


def _is_plain(image: Image.Image) -> bool:
    if image.format == "HEIF" or image.mode not in ("1", "L", "LA", "P", "RGB", "RGBA"):
        return False
    if _is_deep_colour(image) or _is_squashed(image):
        return False
    if image.format == "TIFF" and getattr(image, "n_frames", 1) > 1:
        return False
    # Asking a PNG for its EXIF data decodes it.
    if (image.format != "PNG" or "exif" in image.info) and not is_upright(image):
        return False
    return not image.has_transparency_data or bool(
        np.asarray(image.convert("RGBA").getchannel("A")).min() == 255
    )


def _is_deep_colour(image: Image.Image) -> bool:
    """Whether it has 16 bits a colour. This shows only until its pixels are loaded."""
    return any("RGB;16" in str(tile[3]) for tile in getattr(image, "tile", ()))


def _read_every_bit(image: Any, frame: int) -> None:
    """Pillow keeps each colour's upper byte, which is nearly black for 12-bit values."""
    import cv2

    image.fp.seek(0)
    content = np.frombuffer(image.fp.read(), np.uint8)
    _, pages = cv2.imdecodemulti(content, cv2.IMREAD_UNCHANGED, range=(frame, frame + 1))
    image.load()
    if pages and pages[0].shape == (image.height, image.width, 3):
        image.paste(Image.fromarray(_scaled_to_bytes(pages[0][:, :, ::-1])))


def _scaled_to_bytes(pixels: ArrayLike) -> NDArray[np.uint8]:
    """White is the least of the usual depths that holds the brightest value."""
    values = np.nan_to_num(np.asarray(pixels, dtype=np.float32))
    peak = float(values.max())
    white = next((top for top in (1, 255, 1023, 4095, 16383, 65535) if peak <= top), peak)
    scaled: NDArray[np.uint8] = np.clip(np.rint(values * (255 / white)), 0, 255).astype(np.uint8)
    return scaled


def _is_squashed(image: Image.Image) -> bool:
    """Whether it is a fax with twice as many dots across as down."""
    across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
    return image.format == "TIFF" and down > 0 and 1.5 < across / down < 2.5


def _upright(image: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(image)
    if _is_squashed(image):
        return upright.resize((upright.width, upright.height * 2), Image.Resampling.NEAREST)
    return upright


def _white_is_zero(image: Image.Image) -> bool:
    return image.format == "TIFF" and image.getexif().get(_PHOTOMETRIC) == 0


def _eight_bit(image: Image.Image, white_is_zero: bool) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips at 255, which turns a 16-bit page white.
        grey = _scaled_to_bytes(np.asarray(image))
        return Image.fromarray(255 - grey if white_is_zero else grey)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return image.convert(mode)


def _jpeg_without_metadata(content: bytes) -> bytes:
    """Drops comments, application segments and whatever follows the picture.

    JFIF and Adobe segments stay: they say how the colours are coded.
    """
    kept, position = [content[:2]], 2
    while marker := _JPEG_MARKER.search(content, position):
        kept.append(content[position : marker.start()])
        code = marker[0][1]
        if code == 0xD9:
            break
        position = marker.end() + int.from_bytes(content[marker.end() : marker.end() + 2])
        segment = content[marker.start() : position]
        is_metadata = code == 0xFE or 0xE0 <= code <= 0xEF
        if not is_metadata or segment[4:9] in (b"JFIF\0", b"Adobe"):
            kept.append(segment)
    else:
        kept.append(content[position:])
    return b"".join([*kept, b"\xff\xd9"])
