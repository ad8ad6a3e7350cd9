"""One person, found by an id: what `explain` shows, and what `erase` records and looks for afterwards."""
