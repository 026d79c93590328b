"""What `build` and `release` share: a plan of jobs, the work on each, and the run."""
