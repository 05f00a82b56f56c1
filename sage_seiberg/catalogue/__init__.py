"""Families of theories, and their names."""
