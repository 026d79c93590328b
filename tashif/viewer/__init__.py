"""The one viewer of sets, results and comparisons: a page that works offline, from a file.

Python decides what is shown, and stores it in the page as JSON. The scripts only lay it out.
"""
