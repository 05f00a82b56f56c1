"""From the name of a method to a checked answer."""
