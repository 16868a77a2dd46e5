"""A report as pictures: one description of each, from which page, SVG and CSV are made."""
