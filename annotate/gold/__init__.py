"""Consensus, merged texts and their review."""
