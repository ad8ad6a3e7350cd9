"""Where a column comes from: through the compiled SQL, and on to the feeds and rules that fill it."""
