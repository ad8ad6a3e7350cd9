-- Format 5 stores once each text that a feed's deliveries repeat. landing/sharing.py says which lines do so.

update raw.format set version = 5;

create table raw.pools as
with layouts as (
    select distinct files.feed, md5(to_json((parts.format, parts.delimiter, parts.header, parts.header_line))) as layout
    from raw.parts as parts
    inner join raw.files as files on parts.file_id = files.file_id
    inner join raw.feeds as feeds on files.feed = feeds.feed
    where (feeds.settings ->> 'mode') <> 'incremental'
)

select row_number() over (order by feed, layout) as pool_id, feed, layout, cast(0 as bigint) as last_text_id
from layouts;

create temporary view pooled_lines as
select lines.*, case when lines.line <> '' then pools.pool_id end as pool_id
from raw.lines as lines
left join raw.parts as parts
    on lines.part_id = parts.part_id and (lines.line_number >= parts.footer_line_number) is not true
left join raw.files as files on parts.file_id = files.file_id
left join raw.pools as pools
    on files.feed = pools.feed
    and md5(to_json((parts.format, parts.delimiter, parts.header, parts.header_line))) = pools.layout;

create table raw.texts as
select
    row_number() over (order by min(part_id * 10000000000 + line_number)) as text_id,
    pool_id, line, any_value(cells) as cells
from pooled_lines
where pool_id is not null
group by pool_id, line
order by text_id;

update raw.pools set last_text_id = (select coalesce(max(text_id), 0) from raw.texts);

create table raw.shared_lines as
select lines.part_id, lines.line_number, texts.text_id
from pooled_lines as lines
inner join raw.texts as texts on lines.pool_id = texts.pool_id and lines.line = texts.line
order by lines.part_id, lines.line_number;

drop view pooled_lines;

delete from raw.lines as lines
using raw.shared_lines as shared
where lines.part_id = shared.part_id and lines.line_number = shared.line_number;

alter table raw.lines rename to own_lines;

create view raw.lines as
select part_id, line_number, line, cells from raw.own_lines
union all
select shared.part_id, shared.line_number, texts.line, texts.cells
from raw.shared_lines as shared
inner join raw.texts as texts on shared.text_id = texts.text_id;

-- What `firstparty prune` remembers of the lines that it deletes.
create table raw.pruned_parts (
    run_id bigint not null,
    part_id bigint not null,
    lines_accepted bigint not null,
    lines_rejected bigint not null,
    lines_unmatched bigint not null,
    lines_without_consent bigint not null,
    user_count bigint not null,
    is_sealed boolean not null,
    is_compacted boolean not null
);

create table raw.pruned_fields (
    part_id bigint not null,
    rules_key varchar not null,
    name varchar not null,
    value_type varchar,
    first_line_number bigint not null
);
