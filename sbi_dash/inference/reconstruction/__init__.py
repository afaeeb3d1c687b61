"""Graph reconstruction: find the connections among the observed units, and count them."""

from sbi_dash.inference.reconstruction.detection import MAX_UNITS, reconstruct
from sbi_dash.inference.reconstruction.perfect import perfect_error
from sbi_dash.inference.reconstruction.result import Reconstruction
from sbi_dash.inference.reconstruction.simulated import reconstruct_run, true_subgraph

__all__ = ["MAX_UNITS", "Reconstruction", "perfect_error", "reconstruct", "reconstruct_run", "true_subgraph"]
