{#
    Carries out int_erasures, in the transaction that builds it. It is the only SQL that changes landed lines.
    Every model after it sees the warehouse as if the lines had landed blank.
#}
{% macro apply_erasures() -%}
    {% if execute %}
        {{ record_ids() if run_query('select 1 from ' ~ ref('int_erased_ids') ~ ' limit 1') | length }}
        {% if run_query('select 1 from ' ~ this ~ ' limit 1') | length %}
            {{ unshare_lines('select record_id from ' ~ this) }}
            {{ record_erasures() }}
            {{ erase_from_stored_work() }}
            {{ erase_from_landed_lines() }}
            {{ forget_copies_of('select record_id from ' ~ this) }}
        {% endif %}
    {% endif %}
{%- endmacro %}


{% macro erase_from_landed_lines() -%}
    {%- set line = without_texts('lines.line', 'mentions.texts') -%}
    {% call set_aside('changed_lines') %}
        with mentions as (
            select record_id, array_agg(text) as texts from {{ ref('int_id_mentions') }} group by record_id
        )
        select
            lines.part_id,
            lines.line_number,
            case
                when erasures.is_blanked then ''
                {#- The mark in the place of a JSON number needs quotes. #}
                when parts.format in ('jsonl', 'json', 'parquet')
                    then {{ regex_replace(line, '("\\s*:\\s*)(\\(erased\\))', '\\1"\\2"') }}
                else {{ line }}
            end as line,
            case
                when not erasures.is_blanked
                    then {{ each('one_cell in lines.cells', 'coalesce(' ~ without_texts('one_cell', 'mentions.texts') ~ ", '')") }}
            end as cells
        from raw.own_lines as lines
        inner join {{ this }} as erasures on {{ line_order('lines.part_id', 'lines.line_number') }} = erasures.record_id
        inner join raw.parts as parts on lines.part_id = parts.part_id
        left join mentions on erasures.record_id = mentions.record_id
        where erasures.is_blanked or mentions.record_id is not null
    {% endcall %}
    {% call delete_from('raw.own_lines') %}
        {{ line_order('part_id', 'line_number') }} in (select {{ line_order('part_id', 'line_number') }} from changed_lines)
    {% endcall %}
    {% call insert_into('raw.own_lines') %}select * from changed_lines{% endcall %}
{%- endmacro %}
