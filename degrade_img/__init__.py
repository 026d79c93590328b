"""Pixel effects and geometry. Private."""
