-- Format 1 of the schema `raw`. models/core/landing/_landing.yml describes the tables. Times are UTC.
-- Released warehouses have this shape, so this file never changes: a change is a new format.

create schema raw;

create table raw.format as select 1 as version;

create table raw.runs (
    run_id bigint not null,
    invocation_id varchar not null,
    code_fingerprint varchar not null,
    started_at timestamp not null,
    finished_at timestamp,
    status varchar not null
);

create table raw.feeds (
    feed varchar not null,
    feed_position integer,
    first_declared_at timestamp not null,
    settings varchar not null
);

create table raw.listings (
    feed varchar not null,
    source varchar not null,
    run_id bigint not null,
    seen_count bigint,
    matching_count bigint,
    error varchar
);

create table raw.files (
    file_id bigint not null,
    first_version_id bigint not null,
    feed varchar not null,
    source varchar not null,
    source_position integer not null,
    source_file varchar not null,
    uri varchar not null,
    stamp varchar not null,
    folder_date date,
    modified_at timestamp not null,
    listed_at timestamp not null,
    run_id bigint not null,
    status varchar not null,
    reason varchar,
    message varchar,
    content_hash varchar,
    read_settings varchar,
    landing_position bigint,
    landed_at timestamp
);

create table raw.parts (
    part_id bigint not null,
    file_id bigint not null,
    archive_member varchar,
    format varchar not null,
    delimiter varchar,
    header varchar[],
    header_line varchar,
    line_count bigint not null
);

create table raw.lines (
    part_id bigint not null,
    line_number bigint not null,
    line varchar not null,
    cells varchar[]
);
