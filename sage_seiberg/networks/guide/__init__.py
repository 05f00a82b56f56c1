"""The guide: a network that reads one quiver, and says which moves to make."""
