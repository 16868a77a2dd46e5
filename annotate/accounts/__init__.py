"""Getting in: sign-in, invitations, password resets and API tokens."""
