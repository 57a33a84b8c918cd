"""`python -m skillkit` is the `skillkit` command."""

import sys

from skillkit.cli import main

sys.exit(main())
