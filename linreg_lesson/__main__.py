import sys

from linreg_teaching.cli import main

if __name__ == "__main__":
    sys.exit(main())
