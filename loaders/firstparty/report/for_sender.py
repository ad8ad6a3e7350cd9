"""One file's rejected lines, for its sender. They quote nothing that came from elsewhere."""

from duckdb import DuckDBPyConnection

from firstparty.errors import CallError
from firstparty.landing.decisions import named_versions
from firstparty.report.hints import PROBLEM
from firstparty.request import Request
from firstparty.terminal import counted
from firstparty.warehouse.sql import count_rows, fetch

# A problem is a link's if it is in a row of that link's file, or in a field such as lines.quantity. A file that
# serves many main files, such as a catalogue, may be someone else's.
PROBLEMS = """
    create temporary table problems as
    with links as (
        select file_id, link, source_file as linked_file, is_paired or is_main_file as is_senders
        from staging.stg_linked_parts where list_contains($file_ids, file_id) group by all
    )
    select rejected.*, link, linked_file, coalesce(is_senders or linked_file = $name, true) as is_senders
    from (
        select *, row_number() over () as problem_id from rejected_lines
        where file_id between $low and $high and list_contains($file_ids, file_id)
            and (not $is_linked or source_file = $name)
    ) as rejected
    left join links on rejected.file_id = links.file_id and (
        (source_file = linked_file and not is_senders) or contains(' ' || lower(delivered_field), ' ' || link || '.')
    )
    qualify row_number() over (partition by problem_id order by links.is_senders, length(link) desc) = 1
"""
# A value that the line lacks was made by a mapping or a processor. One good id is enough, so one bad one is named.
ROWS = f"""
    create temporary table for_sender as
    with worded as (
        select *, regexp_replace({PROBLEM}, '^(The \\S+ ".*?" [^."]*\\.).*', '\\1', 's') as problem,
            regexp_extract(problem, '^(?:The \\S+ )?"(.*?)(?:\\.\\.\\.)?" (?:is|has|would|counts|contradicts) ', 1, 's')
                as value,
            case when starts_with(lower(delivered_field), link || '.') then delivered_field[length(link) + 2:] end
                as linked_column
        from problems where is_senders
    )
    select distinct concat_ws('/', nullif(source_file, $name), archive_member) as member, line_number,
        coalesce(linked_column || ' in ' || linked_file, delivered_field) as "column",
        case
            when contains(line, value) or linked_column is not null then problem
            when starts_with(problem, '"') then regexp_replace(problem, '^".*?" ([a-z])', 'The value \\1', 's')
            else regexp_replace(problem, ' ".*"', '', 's')
        end as problem,
        line
    from worded order by all
"""
OTHERS = """
    select linked_file, count(*) as problem_count from problems
    where not is_senders group by linked_file order by linked_file
"""
# The main files that a copy of a linked file serves: by default the latest. A main file of that name goes first.
SERVED = """
    select file_id from raw.links inner join raw.files using (file_id)
    where feed = $1 and links.source_file = $2 and $2 not in (select source_file from raw.files where feed = $1)
        and file_id = coalesce($3, file_id)
    qualify max(part_id) over (partition by file_id) = max(part_id) over ()
"""
EARLIER = """
    select file_id from import_files
    where feed = ? and source_file = ? and file_id < ? and lines_rejected > 0 and status in ('imported', 'held')
    order by file_id desc limit 5
"""


def gather(connection: DuckDBPyConnection, request: Request) -> list[str]:
    """Fills the temporary table `for_sender`. Returns notes on what it leaves out."""
    served = [one["file_id"] for one in fetch(connection, SERVED, *request.feeds, request.name, request.file_id)]
    name, file_ids, notes = (request.name, served, []) if served else _main_files(connection, request)
    bounds = {"low": min(file_ids), "high": max(file_ids)}  # which keep the view from reading other files
    connection.execute(PROBLEMS, {"name": name, "file_ids": file_ids, "is_linked": bool(served)} | bounds)
    connection.execute(ROWS, {"name": name})
    notes += [
        f"Left out: {counted(one['problem_count'], 'problem')} with {one['linked_file']}, which may be another "
        "sender's. `firstparty report` shows them."
        for one in fetch(connection, OTHERS)
    ]
    is_clean = not notes and not count_rows(connection, "from for_sender")
    return [f"{request.name or name} has no rejected lines."] if is_clean else notes


def _main_files(connection: DuckDBPyConnection, request: Request) -> tuple[str, list[int], list[str]]:
    """The name that `member` leaves out, the versions that have lines, and notes on the others."""
    versions = named_versions(connection, request)
    query = "from import_files where list_contains(?, file_id) order by file_id"
    files = fetch(connection, query, [one.file_id for one in versions])
    read = [one["file_id"] for one in files if one["status"] in ("imported", "held")]
    notes = [
        f"Version {one['file_id']} of {one['source_file']} is not listed ({one['status']}). {one['message'] or ''}"
        for one in files
        if one["file_id"] not in read and not (read and one["reason"] == "replaced")
    ]
    notes += [f"`firstparty prune` has deleted lines of {one.source_file}." for one in versions if one.is_pruned]
    name = versions[-1].source_file if request.name in (None, versions[-1].source_file, versions[-1].uri) else ""
    if request.file_id is None and (earlier := fetch(connection, EARLIER, *request.feeds, name, versions[0].file_id)):
        choices = ", ".join(str(one["file_id"]) for one in earlier)
        notes.append(f"Earlier versions of {name} have rejected lines. To see one, add --file-id with: {choices}.")
    if not read:
        raise CallError("\n".join(notes) or "No build has read it yet. Run `firstparty run`.")
    return name, read, notes
