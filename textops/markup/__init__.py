"""Reading the markup in models' replies and in truth files. `markdown.read_markup` is the way in.

Replies may loop for megabytes, so every pattern here runs in linear time: a repeat either is
bounded or cannot pass the character that would open the next match.
"""
