"""Checks that a contender stored what the baseline stored: the same rows of id, attribute and value."""

from pathlib import Path

import click
import duckdb

VALUES = {
    "baseline": "select id, attribute, value from attributes",
    "Polars": "select id, attribute, value from parquet",
    "dlt": """
        with users as (select cast(columns(* exclude (_dlt_id, _dlt_load_id)) as varchar) from loaded.users)
        select id, attribute, unnest(if(attribute = 'sports', from_json(text, '["varchar"]'), [text]))
        from (unpivot users on columns(* exclude (id)) into name attribute value text)
    """,
    "firstparty": """
        select id_value, attribute, value from profile_attributes inner join profile_identifiers using (profile_id)
    """,
}


def digest(contender: str, path: Path, condition: str = "true") -> int:
    """The sum of the rows' hashes, so that the digests of separate rows add up."""
    is_parquet = path.suffix == ".parquet"
    with duckdb.connect(":memory:" if is_parquet else path, read_only=not is_parquet) as connection:
        if is_parquet:
            connection.read_parquet(str(path)).create_view("parquet")
        query = f"""
            select sum(hash(concat_ws('|', id, attribute, value)))
            from ({VALUES[contender]}) as stored (id, attribute, value) where {condition}
        """
        return int(connection.execute(query).fetchall()[0][0] or 0)


def require_equal(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise click.ClickException(f"The results disagree. {what}: {found}, and not {expected}.")
