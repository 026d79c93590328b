"""Decides whether a variant's label is still true. Private."""
