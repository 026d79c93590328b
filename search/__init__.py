"""Recipes, their replay, and the search for hard ones. Private."""
