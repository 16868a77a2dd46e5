"""The two rounds that decide who may label."""
