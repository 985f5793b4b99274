import sys

from cutwater.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
