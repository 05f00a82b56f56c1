"""The judge: a network that says which guess at an anchor to try first."""
