"""From a fetched file to its records: unpack, decode, and find where each record starts and ends."""
