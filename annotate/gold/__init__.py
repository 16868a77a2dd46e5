"""Consensus, merged texts, agreement and exports."""
