"""Running a method over many logs in one process, with no database."""
