"""The distance network and the adviser of arXiv:2607.28628, with their data."""
