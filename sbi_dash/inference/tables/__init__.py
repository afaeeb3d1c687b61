"""Reference tables: what simulated networks do, for each p and each length of recording."""
