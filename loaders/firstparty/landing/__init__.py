"""Lands the feeds' new files in the schema `raw`, which is the warehouse's only state."""
