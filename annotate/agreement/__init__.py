"""How far the annotators agree, and where they do not."""
