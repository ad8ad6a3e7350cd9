-- Format 2 adds the decisions: approve, retract and reload.

update raw.format set version = 2;

alter table raw.files add column place_id bigint;

create table raw.decisions (
    run_id bigint not null,
    file_id bigint not null,
    action varchar not null,
    error varchar
);

-- Format 1 held only snapshots that were incomplete or empty. All else stays imported: an upgrade changes no result.
insert into raw.decisions (run_id, file_id, action)
with incomplete_snapshots as (
    select files.feed, files.folder_date
    from raw.files as files
    inner join raw.feeds as feeds on files.feed = feeds.feed
    where (feeds.settings ->> 'mode') = 'snapshot'
    group by files.feed, files.folder_date, files.first_version_id
    having bool_and(files.status in ('failed', 'waiting'))
)

select (select max(runs.run_id) from raw.runs as runs), files.file_id, 'approve'
from raw.files as files
anti join incomplete_snapshots
    on files.feed = incomplete_snapshots.feed and files.folder_date = incomplete_snapshots.folder_date
where files.file_id in (select parts.file_id from raw.parts as parts where parts.line_count > 0);
