"""`tashif eval` under the name that benchmark scripts know. It takes the same options.

python benchmarks/run_accuracy.py benchmarks/eval_data --engine tesseract --save-predictions DIR
"""

import sys

from tashif.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["eval", *sys.argv[1:]]))
