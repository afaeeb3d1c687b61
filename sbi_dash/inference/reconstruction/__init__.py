"""Graph reconstruction: find the connections among the observed units, and count them."""

from sbi_dash.inference.reconstruction.detection import MAX_UNITS, reconstruct
from sbi_dash.inference.reconstruction.perfect import perfect_error
from sbi_dash.inference.reconstruction.result import Reconstruction

__all__ = ["MAX_UNITS", "Reconstruction", "perfect_error", "reconstruct"]
