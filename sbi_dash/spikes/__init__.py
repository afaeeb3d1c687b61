"""Spike trains: the container, their statistics, and the files that hold them."""
