#!/usr/bin/env python3
"""Run novelq from this checkout: python ops/run.py write tide "A premise." --rehearse"""

import sys

from environment import become, prepare

if __name__ == "__main__":
    prepare()
    become("novelq", sys.argv[1:])
