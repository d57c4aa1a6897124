"""Shared passages: between other texts and the corpus, and within the corpus."""
