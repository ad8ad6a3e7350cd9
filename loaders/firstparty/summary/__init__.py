"""What a build did, or in a dry run would do: read from the audit tables, and printed."""
