"""Reads and checks feeds.yml and the rule seeds."""
