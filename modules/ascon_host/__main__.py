"""`python -m ascon_host` is the `ascon` command."""

import sys

from ascon_host.cli import main

sys.exit(main())
