"""Brings the files of a project to this release, with its owner's edits."""
