#!/usr/bin/env python
"""Rashomon's commands, and Django's own beside them."""

from annotate.site.cli import manage

if __name__ == "__main__":
    manage()
