"""The warehouse as a file: opening it, the format of its schema `raw`, its copies, and writing it anew."""
