"""Whether each feed's files are in, by the clock of now rather than that of the last build."""
