"""How a suite that runs on any device starts."""

import os
import sys
import unittest

import omptensor as ot

SKIPPED = 77


def main():
    """With TEST_VENDOR, it skips unless the default device is that vendor's GPU."""
    if os.environ.get("TEST_VENDOR", "") not in repr(ot.device()):
        sys.exit(SKIPPED)
    unittest.main()
