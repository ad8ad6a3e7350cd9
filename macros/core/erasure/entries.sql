{# Adds what this build has learnt to raw.erased_ids. int_recorded_ids tells for how long an entry counts. #}
{% macro record_ids() -%}
{%- set columns = 'key_hash, text_hash, has_owner, id_type, person_hash, tied_to_hash, file_id' -%}
{% call insert_into('raw.erased_ids') %}
    with recorded as (
        select * from {{ ref('int_recorded_ids') }}
    ),

    seen as (
        select ids.*, ids.id_position > 1 as has_owner, erased.person_hash
        from {{ ref('int_id_hashes') }} as ids
        inner join {{ ref('int_erased_ids') }} as erased on ids.key_hash = erased.key_hash
    ),

    standing as (
        select * from seen where adds_ids and is_standing
    ),

    {#- A line ties its best id and each lower one to each other. An id that is erased for good needs no tie. #}
    ties as (
        select one.*, other.key_hash as tied_to_hash
        from standing as one
        inner join standing as other on one.record_id = other.record_id and one.has_owner <> other.has_owner
        anti join recorded
            on one.key_hash = recorded.key_hash and one.has_owner <= recorded.has_owner and recorded.file_id is null
                and recorded.key_hash is distinct from recorded.tied_to_hash
    ),

    spellings as (
        select key_hash, id_type, person_hash, explode(text_hashes) as text_hash from {{ ref('int_erased_ids') }}
    ),

    {#- A linked row's key goes with the id of the line that used it and, if that is a later line, with its file. #}
    row_keys as (
        select
            explode(erased_rows.key_hashes) as key_hash,
            coalesce(lines.key_hash, erased_rows.id_hash) as tied_to_hash,
            parts.file_id
        from {{ ref('int_erased_rows') }} as erased_rows
        left join {{ ref('int_erased_id_lines') }} as lines on erased_rows.used_by = lines.record_id and lines.is_own
        left join (
            select * from raw.parts
            where not exists (select 1 from raw.erasures where cause = 'request' and not is_compacted)
        ) as parts on {{ part_of('lines.record_id') }} = parts.part_id
    ),

    entries ({{ columns }}) as (
        select {{ columns }} from recorded where is_new
        union
        select {{ columns }} from ties
        union
        select key_hash, text_hash, false, id_type, person_hash, key_hash, null
        from spellings anti join recorded using (key_hash, text_hash) anti join ties using (key_hash, text_hash)
        union
        {#- Without its type: another person has had it too. #}
        select key_hash, text_hash, has_owner, null, person_hash, key_hash, file_id
        from standing
        where record_id in (select record_id from {{ ref('int_erased_id_lines') }} where not is_own)
        union
        select key_hash, key_hash, true, null, null, tied_to_hash, file_id
        from row_keys anti join recorded using (key_hash)
    )

    select landing.run_id, entries.*
    from (select * from entries except select {{ columns }} from recorded where not is_new) as entries
    cross join staging.landing
{% endcall %}
{%- endmacro %}
