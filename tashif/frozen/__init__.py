"""How format version 1 drew its documents. Only the replay of such a set imports this.

Nothing here may change a pixel: tests/api/test_old_replays.py holds what it has to give.
"""
