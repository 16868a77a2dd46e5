"""Importing, storing and showing logs."""
