"""Score a model on a set, compare results and report them. Private."""
