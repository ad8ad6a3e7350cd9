"""The import report: one HTML file that needs no network."""
