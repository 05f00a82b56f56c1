"""The networks that steer a search, and the training that they share."""
