"""Speeds as ratios, measured side by side. `python -m benchmarks` prints them all."""
