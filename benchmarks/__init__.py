"""Whole-process timings of ngramprob beside its peers. Run them through the Makefile."""
