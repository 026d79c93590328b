"""Estimates an image's rung from its pixels alone, and what a review threshold would then do."""
