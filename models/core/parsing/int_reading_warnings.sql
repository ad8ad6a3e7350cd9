-- One row per file and warning about how its text, or that of a file linked to it, was read.

{{ config(materialized='view') }}

with uses as (
    select file_id, part_id, cast(null as string) as linked_file
    from {{ ref('stg_parts') }}
    where file_id is not null

    union all

    select file_id, part_id, source_file as linked_file
    from {{ ref('stg_linked_parts') }}
    where not is_main_file
),

parts as (
    select
        uses.file_id,
        parts.part_id,
        parts.guessed_encoding,
        parts.stray_quote_line_number,
        coalesce('Linked file ' || uses.linked_file || ': ', '')
        || coalesce('Member ' || parts.archive_member || ': ', '') as place
    from uses
    inner join {{ ref('stg_parts') }} as parts on uses.part_id = parts.part_id
),

warnings as (
    select
        file_id,
        part_id,
        'encoding_guessed' as warning,
        concat(place, '`encoding: auto` took it for ', guessed_encoding, '. If accents look wrong, set `encoding`.')
            as message
    from parts
    where guessed_encoding is not null

    union all

    select
        file_id,
        part_id,
        'stray_quotes' as warning,
        concat(
            place, 'A quoted cell that starts on line ', stray_quote_line_number, ' spans lines that would each be a ',
            'whole row without its quotes. They were read as one record. If they are several, have the file mended.'
        ) as message
    from parts
    where stray_quote_line_number is not null
)

select file_id, warning, min_by(message, part_id) as message, cast(null as bigint) as line_count
from warnings
group by file_id, warning
