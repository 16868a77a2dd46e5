"""FALAT (arXiv 2606.00765): trace a fault back along typed dependencies between steps."""

from attribution.methods.falat.method import Falat

__all__ = ["Falat"]
