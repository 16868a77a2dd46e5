"""Getting the gold out: exports, frozen releases and shared links."""
