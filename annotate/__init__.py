"""The platform: Django apps that collect labels and turn them into gold."""
