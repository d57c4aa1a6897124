"""From files to tokens, and from tokens back to prose."""
