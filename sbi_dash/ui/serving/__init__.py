"""One server for many visitors: where their work runs, what it may cost, and what they leave behind."""
