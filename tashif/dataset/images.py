"""A set's image files, which `documents/images.py` reads."""

from tashif.documents.images import (
    IMAGE_SUFFIXES,
    MAX_PAGES,
    MAX_PIXELS,
    MAX_SIDE,
    Size,
    check_image,
    image_file,
    is_upright,
    open_image,
    plain_file,
    png_bytes,
    stack,
    stacked_size,
    within_limits,
)

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_PAGES",
    "MAX_PIXELS",
    "MAX_SIDE",
    "Size",
    "check_image",
    "image_file",
    "is_upright",
    "open_image",
    "plain_file",
    "png_bytes",
    "stack",
    "stacked_size",
    "within_limits",
]
