"""The names of the methods, apart from their code so that listing them costs no import."""

DEFAULT = "default"
PAPER_UNITS = 20
"""The most neurons that the paper observes."""

METHODS = {
    DEFAULT: "Default: mean rate, shared graph",
    "rate-gaussian": "Paper: rate, Gaussian",
    "rate-histogram": "Paper: rate, histogram",
    "shape-gaussian": "Paper: gamma shape, Gaussian",
    "shape-histogram": "Paper: gamma shape, histogram",
}
