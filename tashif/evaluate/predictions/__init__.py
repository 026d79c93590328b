"""A model's replies on disk: `ID.txt` files, and a journal of how each came to be."""

from tashif.evaluate.predictions.folder import PredictionFolder, decode_reply
from tashif.evaluate.predictions.journal import Prediction
from tashif.evaluate.predictions.saver import PredictionSaver

__all__ = ["Prediction", "PredictionFolder", "PredictionSaver", "decode_reply"]
