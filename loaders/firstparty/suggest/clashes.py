"""Notices a sample from another system, whose customer numbers the warehouse knows as other people's."""

import csv
import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from firstparty.config.seeds import IdType, read_seed
from firstparty.suggest.feed import DraftedFeed
from firstparty.suggest.place import free_name
from firstparty.warehouse.sql import has_table

KNOWN_PAIRS = """
    select bool_or(emails.id_value = sample.email)
    from (select unnest($1) as id, unnest($2) as email) as sample
    inner join profile_identifiers as ids on ids.id_type = 'customer_id' and ids.id_value = sample.id
    inner join profile_identifiers as emails on ids.profile_id = emails.profile_id and emails.id_type = 'email'
    group by sample.id
"""


def has_pairs(feed: DraftedFeed) -> bool:
    return {"customer_id", "email"} <= feed.ids.keys()


def is_of_another_system(feed: DraftedFeed, warehouse: DuckDBPyConnection) -> bool:
    """Whether most of its ids that are known beside an email address are known beside another. Some people move."""
    if not has_table(warehouse, "main", "profile_identifiers"):
        return False
    ids, emails = dict(feed.ids["customer_id"].cells), dict(feed.ids["email"].cells)
    both = ids.keys() & emails.keys()
    sample = [[ids[at] for at in both], [emails[at].lower() for at in both]]
    agreements = [agrees for (agrees,) in warehouse.execute(KNOWN_PAIRS, sample).fetchall()] if both else []
    return agreements.count(False) > max(agreements.count(True), 1)


def new_id_type(project: Path, subject: str) -> dict[str, str]:
    """As a row of the project's seed. It ranks just below customer_id."""
    ranks = {row.id_type: row.rank for row in read_seed(project, "id_types", IdType).values()}
    name = free_name(re.sub("^[^a-z]+|[^a-z0-9_]", "", f"{subject}_id").removeprefix("_"), [*ranks, "id", "profile_id"])
    rank = min({rank + 1 for rank in ranks.values() if rank >= ranks["customer_id"]} - {*ranks.values()})
    with (project / "seeds/id_types.csv").open(encoding="utf-8-sig", newline="") as file:
        columns = [column.strip().lower() for column in next(csv.reader(file))]
    return dict.fromkeys(columns, "") | {"id_type": name, "rank": str(rank)}
