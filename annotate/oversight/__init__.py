"""How a study is going, and who has done what."""
