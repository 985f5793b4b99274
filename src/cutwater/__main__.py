import sys

from cutwater.cli.main import console

if __name__ == "__main__":
    sys.exit(console())
