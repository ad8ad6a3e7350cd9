"""The baseline: one statement keeps the lines, and one stores their values. No checks, matching or profiles."""

import sys

import duckdb

KEEP_LINES = """
    create table lines as
    select line
    from read_csv(?, columns = {'line': 'varchar'}, header = false, delim = '\t', quote = '', auto_detect = false)
"""
STORE_VALUES = """
    create table attributes as
    with pairs as (
        select split_part(line, '^', 1) as id, unnest(string_split(split_part(line, '^', 2), ';')) as pair from lines
    ),
    texts as (
        select id, split_part(pair, ':', 1) as attribute, substr(pair, strpos(pair, ':') + 1) as text from pairs
    )
    select id, attribute, unnest(if(starts_with(text, '"'), [text[2:-2]], string_split(text, ','))) as value from texts
"""

if __name__ == "__main__":
    with duckdb.connect(sys.argv[2], config={"preserve_insertion_order": False}) as connection:
        connection.execute(KEEP_LINES, [sys.argv[1]])
        connection.execute(STORE_VALUES)
