"""Making a model: each stage is a function of one block or one partition."""
