"""Traps: things that real papers do, on a page that stays legible, and that fool a reader. Private.

A trap looks at a page's lines once, and records what it changes as a `TrapStep`. Replaying the step
needs none of the code that chose it.
"""
