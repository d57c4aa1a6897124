"""Questions about a corpus that its counts answer."""
