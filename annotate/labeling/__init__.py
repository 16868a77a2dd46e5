"""Assignment, the workspace, marks, and who has seen what."""
