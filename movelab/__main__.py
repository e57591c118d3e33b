"""`python -m movelab`."""

import sys

from movelab.cli import main

if __name__ == "__main__":
    sys.exit(main())
