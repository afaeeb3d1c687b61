"""The paper's studies: settings in, a table of numbers out."""
