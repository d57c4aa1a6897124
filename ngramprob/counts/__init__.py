"""The vocabulary, the token stream and the n-gram tables, and how to look things up in them."""
