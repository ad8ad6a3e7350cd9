"""The warehouse as a file: opening it, the format of its schema `raw`, and the dry run's copy of it."""
