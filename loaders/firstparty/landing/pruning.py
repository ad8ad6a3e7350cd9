"""Deletes the lines that the rule pruned_lines names. The next build reads what is left of their files again."""

from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.warehouse.sql import fetch, transaction

CHOOSE = "create or replace temporary table pruning as from intermediate.int_pruned_parts"
TOTALS = """
    select
        feed, count(distinct file_id) as file_count,
        cast(sum(lines_accepted + lines_rejected) as bigint) as line_count,
        cast(sum(lines_rejected) as bigint) as rejected_count
    from pruning inner join raw.parts using (part_id)
    where line_numbers is not null
    group by feed order by feed
"""
DELETE = """
    insert into raw.pruned_parts by name
    select * exclude (feed, line_numbers), (select max(run_id) from raw.runs) as run_id, false as is_compacted
    from pruning
    where line_numbers is not null or part_id not in (select part_id from raw.pruned_parts where is_sealed);

    insert into raw.pruned_fields by name
    select part_id, cast(rules_key as varchar) as rules_key, unnest(fields, recursive := true)
    from pruning
    inner join intermediate.int_part_summaries using (part_id)
    inner join intermediate.int_feed_fingerprints using (feed)
    where pruning.lines_accepted > 0
    except
    from raw.pruned_fields;

    create or replace temporary view pruned as select part_id, unnest(line_numbers) as line_number from pruning;
    delete from raw.own_lines as lines using pruned
    where lines.part_id = pruned.part_id and lines.line_number = pruned.line_number;
    delete from raw.shared_lines as lines using pruned
    where lines.part_id = pruned.part_id and lines.line_number = pruned.line_number;
    delete from raw.texts where text_id not in (select text_id from raw.shared_lines);

    delete from intermediate.int_part_summaries where part_id in (select part_id from pruned);
"""


def choose_lines(connection: DuckDBPyConnection) -> list[dict[str, Any]]:
    """After a whole build. Returns their numbers, by feed."""
    connection.execute(CHOOSE)
    return fetch(connection, TOTALS)


def delete_chosen_lines(connection: DuckDBPyConnection) -> None:
    with transaction(connection):
        connection.execute(DELETE)
