"""From spike trains to a verdict and a connection probability."""
