"""Language models over the tables: smoothing, scoring, sampling and ARPA files."""
