-- Format 4 adds what the loaders noticed in a file, and how an id came to be erased.

update raw.format set version = 4;

alter table raw.parts add column lines_hash varchar;
alter table raw.parts add column guessed_encoding varchar;
alter table raw.parts add column footer_line_number bigint;
alter table raw.parts add column stray_quote_line_number bigint;

alter table raw.erased_ids add column id_type varchar;
alter table raw.erased_ids add column person_hash uuid;
alter table raw.erased_ids add column tied_to_hash uuid;
alter table raw.erased_ids add column file_id bigint;

-- They stay null for the files that have landed, so no version that was imported is now held as `file_changed`.
alter table raw.files add column byte_count bigint;
alter table raw.files add column landed_as_change boolean;
alter table raw.files add column completes_place_id bigint;

-- A text is hashed in memory, so only the latest 200 MB get a hash. The others are still compared byte for byte.
with sizes as (
    select part_id, sum(strlen(line)) as byte_count
    from raw.lines
    group by part_id
    having min(strlen(line)) > 0
),

latest_parts as (
    select part_id from sizes
    where byte_count <= 2e8
    qualify sum(byte_count) over (order by part_id desc) <= 2e8
),

hashed_parts as (
    select
        part_id,
        sha256(string_agg(translate(line, ';|' || chr(9) || '"', ',,,') || chr(10), '' order by line_number))
            as lines_hash
    from raw.lines
    where part_id in (select latest_parts.part_id from latest_parts)
    group by part_id
)

update raw.parts as parts set lines_hash = hashed_parts.lines_hash
from hashed_parts
where parts.part_id = hashed_parts.part_id;
