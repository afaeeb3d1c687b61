"""The studies' names, in the paper's order, apart from their code so that listing them costs no import."""

NAMES = (
    "sensitivity",
    "independence",
    "gaussianity",
    "accuracy",
    "reconstruction",
    "wrong-models",
    "intervals",
)
