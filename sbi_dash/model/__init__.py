"""The Galves-Löcherbach network and its simulator."""
