"""The two things that change a source: uploading a file, and renaming one that has landed."""
