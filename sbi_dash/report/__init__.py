"""Results to take away: self-contained pages, notebook displays and code."""
