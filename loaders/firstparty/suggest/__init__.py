"""From a sample file to a feed and rules to start from. docs/drafting.md says how it guesses."""
