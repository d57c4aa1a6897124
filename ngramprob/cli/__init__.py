"""The command line: each command parses its arguments, asks the library and prints rows."""
