"""CPU time of the paper's two searches, from cold caches: 36,864 evaluations in at most 15 s."""

import sys
import time

from tashif.paper.experiment import PaperSettings, run_documents

LIMIT_SECONDS = 15


def main() -> int:
    start = time.process_time()
    runs = list(run_documents(PaperSettings()))
    seconds = time.process_time() - start
    evaluations = sum(len(run.children) + len(run.random_trials) for run in runs)
    print(f"{evaluations:,} evaluations in {seconds:.1f} CPU s (limit {LIMIT_SECONDS} s)")
    print(f"{evaluations / seconds:,.0f} evaluations a CPU second")
    return int(seconds > LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
