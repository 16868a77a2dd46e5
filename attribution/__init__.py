"""The science of failure attribution, in plain Python with no database."""
