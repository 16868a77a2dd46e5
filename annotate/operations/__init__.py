"""What site admins see of the installation's jobs."""
