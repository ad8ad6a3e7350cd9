"""The SQL of the rows that an export may send."""

from collections.abc import Iterator

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.config.exports import LAYOUTS, Export
from firstparty.config.problems import unknown
from firstparty.exporting.writing import TEXT_TYPES
from firstparty.warehouse.sql import column_types, count_rows, literal, quoted, quoted_relation

OWNER = "firstparty_profile_id"  # a column that is kept, for the receipt of an erasure, but not sent
MAIN_TABLES = """
    select table_name from information_schema.tables where table_catalog = current_database() and table_schema = 'main'
"""
ADDRESS_TYPES = "select id_type from staging.stg_id_types where cleaned_as is not null"
GRANTS = "is_granted and lower(purpose) = lower({purpose})"
# An email address, a SHA-256 or a phone number, as it may stand within a longer text.
ADDRESS = r"[\pL\pN_][\pL\pN._%+'-]*@[\pL\pN.-]*[\pL\pN]|[0-9a-fA-F]{64}|\d(?:[-()./ ]{0,2}\d){6,}"
# The texts that are or hold a withheld address, each after its row's profile_id.
WITHHELD_TEXTS = """
    with withheld as materialized (from exports.withheld_addresses where purpose = lower({purpose})),
    texts as (
        select cast(profile_id as varchar) as owner, unnest(flatten(cast([{lists}] as varchar[][]))) as text
        from firstparty_rows as rows
    ),
    parts as (
        select *, unnest([text] || regexp_extract_all(text, {address})) as part
        from texts where regexp_matches(text, '[@0-9]')
    ),
    spellings as (
        select *, case when regexp_full_match(part, '[-+()./ 0-9]{{7,}}')
            then regexp_replace(part, '[^0-9]', '', 'g') end as digits
        from parts
    )
    select owner || text from spellings
    where coalesce(digits, lower(trim(part))) in (select address from withheld where profile_id is null)
        or owner || right(digits, 7) in (select profile_id || address from withheld where profile_id is not null)
"""
# The hash is that of the macro erased_hash, which warehouses hold, and which so never changes.
IS_NOT_ERASED = """
    not exists (
        from intermediate.int_erased_ids as erased
        where erased.key_hash = cast(md5(concat('erased', chr(31), rows.profile_id)) as uuid)
    )
"""
HASHES = """
    select {cells}, string_agg(profile_id, ' ') as {owner}
    from exports.ad_addresses
    where layout = {layout} and purpose = lower({purpose})
        and profile_id in (select cast(profile_id as varchar) from {relation})
    group by cleaned_as, spelling
"""


class Tables:
    """The models and the tables of `main`, by their names in any letter case."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        found = {name: f"main.{name}" for (name,) in connection.execute(MAIN_TABLES).fetchall()}
        found |= {one.name: one.relation for one in record.read_nodes(connection).values() if one.relation}
        self.relations = {name.lower(): quoted_relation(one) for name, one in found.items()}
        self.choices = [name for name, relation in found.items() if relation.startswith("main.")]

    def problems(self, export: Export) -> Iterator[tuple[str, str]]:
        """What exports.yml names and the warehouse lacks, each with its setting."""
        for table in export.tables:
            if table.lower() not in self.relations:
                yield "from", f"{unknown('table', table, self.choices, 10)} A new model needs `firstparty run` first."
                continue
            try:
                columns = [name.lower() for name in self._columns(table)]
            except duckdb.Error:  # That fails this export alone.
                continue
            if export.requires_consent and "profile_id" not in columns:
                yield "requires_consent", f"{table} has no column profile_id, by which to tell who consents."
            for key in export.key if export.mode == "changes" and not export.layout else []:
                if key.lower() not in columns:
                    yield "key", f"{table} has no key: {unknown('column', key, columns, 10)}"

    def warning(self, export: Export) -> str | None:
        if not (wanted := export.requires_consent):
            return None
        query = "select 1 from main.consents where lower(purpose) = lower(?) limit 1"
        if self.connection.execute(query, [wanted]).fetchall():
            return None
        purposes = self.connection.execute("select distinct purpose from main.consents order by all").fetchall()
        return f"Nobody grants it: {unknown('purpose', wanted, [purpose for (purpose,) in purposes])}"

    def rows(self, export: Export, table: str) -> str:
        relation, purpose = self.relations[table.lower()], literal(export.requires_consent)
        if export.layout:
            cells = ", ".join(
                f"case when cleaned_as = '{kind}' then sha256(spelling) end as {heading}"
                for kind, heading in LAYOUTS[export.layout].items()
            )
            return HASHES.format(
                cells=cells, owner=OWNER, layout=literal(export.layout), purpose=purpose, relation=relation
            )
        if export.requires_consent:
            return self._consented(export, table)
        has_profiles = "profile_id" in map(str.lower, self._columns(table))
        return f"select * from {relation} as rows where {self._may_go(export) if has_profiles else 'true'}"

    def owners(self, export: Export) -> str:
        """The profiles that have rows in it."""
        queries = [f"select cast(null as uuid) as {OWNER} where false"]
        for table in (table for table in export.tables if "profile_id" in map(str.lower, self._columns(table))):
            rows = f"{self.relations[table.lower()]} as rows where {self._may_go(export)}"
            queries.append(f"select try_cast(cast(profile_id as varchar) as uuid) from {rows}")
        return " union all ".join(queries)

    def _consented(self, export: Export, table: str) -> str:
        """A row whose key is an address that may not be sent is left out."""
        id_types = [id_type for (id_type,) in self.connection.execute(ADDRESS_TYPES).fetchall()]
        # `profiles` calls an attribute so that is named like an id type.
        by_column = {f"{id_type}{ending}".lower(): id_type for id_type in id_types for ending in ("", "_attribute")}
        keys = [key.lower() for key in export.key] if export.mode == "changes" else []
        cells, joins, lists, conditions = [], [], [], ["true"]
        for at, (name, kind) in enumerate(self._columns(table).items()):
            cell = own = f"rows.{quoted(name)}"
            if id_type := by_column.get(name.lower()):
                cell = f"case when grant_{at}.id_value is not null then {own} end"
                joins.append(f"""
                    left join (
                        select profile_id, id_value from main.address_consents
                        where {_grants(export)} and id_type = {literal(id_type)}
                    ) as grant_{at}
                        on cast(rows.profile_id as varchar) = grant_{at}.profile_id
                        and cast({own} as varchar) = grant_{at}.id_value
                """)
            elif kind == "VARCHAR[]":
                lists.append(own)
                items = f"unnest({own}) with ordinality as items (item, place)"
                kept = f"select item from {items} where item is null or {_is_not_withheld('item')} order by place"
                cell = f"case when {own} is not null then array({kept}) end"
            elif any(one in kind for one in TEXT_TYPES) and name.lower() != "profile_id":
                lists.append(f"[cast({own} as varchar)]")
                cell = f"case when {_is_not_withheld(own)} then {own} end"
            conditions += [f"({own} is null or {cell} is not null)"] * (name.lower() in keys and cell != own)
            cells.append(f"{cell} as {quoted(name)}")
        relation = self.relations[table.lower()]
        withheld = WITHHELD_TEXTS.format(
            purpose=literal(export.requires_consent), lists=", ".join(lists), address=literal(ADDRESS)
        )
        # The rows are read once, since a view may give others the next time.
        return f"""
            with firstparty_rows as materialized (from {relation} as rows where {self._may_go(export)}),
            firstparty_withheld as materialized ({withheld})
            select {", ".join(cells)} from firstparty_rows as rows {" ".join(joins)} where {" and ".join(conditions)}
        """

    def _may_go(self, export: Export) -> str:
        """Of a row with a profile_id. A table that builds do not make anew may still have an erased person's."""
        if export.requires_consent:
            return f"cast(rows.profile_id as varchar) in (select profile_id from main.consents where {_grants(export)})"
        return IS_NOT_ERASED if count_rows(self.connection, "from raw.erased_ids limit 1") else "true"

    def _columns(self, table: str) -> dict[str, str]:
        return column_types(self.connection, f"from {self.relations[table.lower()]}")


def _is_not_withheld(text: str) -> str:
    return f"cast(rows.profile_id as varchar) || cast({text} as varchar) not in (from firstparty_withheld)"


def _grants(export: Export) -> str:
    return GRANTS.format(purpose=literal(export.requires_consent))
