"""`python -m jarlab`, for where the `jarlab` script is not on the path."""

import sys

from jarlab.cli import main

if __name__ == "__main__":
    sys.exit(main())
