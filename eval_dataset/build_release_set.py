"""`tashif release` under the name that benchmark pipelines call. It takes the same options."""

import sys

from tashif.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["release", *sys.argv[1:]]))
