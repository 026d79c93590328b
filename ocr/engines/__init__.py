"""Whole-page engines behind one interface. An engine sees the image alone: no boxes, no truth."""

from tashif.ocr.engines.base import (
    Engine,
    EngineSpec,
    EngineUnusableError,
    Reply,
    TransportError,
    UnfinishedReplyError,
)
from tashif.ocr.engines.registry import open_engine

__all__ = [
    "Engine",
    "EngineSpec",
    "EngineUnusableError",
    "Reply",
    "TransportError",
    "UnfinishedReplyError",
    "open_engine",
]
