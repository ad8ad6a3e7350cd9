-- Format 3 adds linked files and erasure.

update raw.format set version = 3;

-- A part of a linked file belongs to no one main file.
alter table raw.parts alter column file_id drop not null;

create table raw.links (
    file_id bigint not null,
    link varchar not null,
    source_file varchar not null,
    stamp varchar not null,
    content_hash varchar not null,
    read_settings varchar not null,
    part_id bigint not null
);

create table raw.erased_ids (
    run_id bigint not null,
    key_hash uuid not null,
    text_hash uuid not null,
    has_owner boolean not null
);

create table raw.erasures (
    run_id bigint not null,
    file_id bigint,
    cause varchar not null,
    line_count bigint not null,
    is_compacted boolean not null
);

create table raw.erased_names (
    file_id bigint not null,
    name_hash uuid not null
);
