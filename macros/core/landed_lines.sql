{# Lines of one text file are numbered below this, so (part, line) fits in one ordered number. #}
{% macro line_order(part_position, line_number) -%}
    {{ part_position }} * 10000000000 + {{ line_number }}
{%- endmacro %}


{% macro part_of(record_id) -%}
    {{ function_call('divide', [record_id, 10000000000]) }}
{%- endmacro %}


{# Gives each of some lines, named by a query of their record ids, a text and a stored record of its own. #}
{% macro unshare_lines(record_ids) -%}
    {%- set records = 'intermediate.int_stored_records' -%}
    {% call set_aside('unshared') %}
        select *, {{ line_order('part_id', 'line_number') }} as record_id from raw.shared_lines
        where {{ line_order('part_id', 'line_number') }} in ({{ record_ids }})
    {% endcall %}
    {% call insert_into('raw.own_lines') %}
        select part_id, line_number, line, cells from unshared inner join raw.texts using (text_id)
    {% endcall %}
    {% call insert_into(records) %}
        select unshared.* {{ exclude('text_id') }}, records.* {{ exclude('record_id, part_id, line_number, text_id') }}
        from unshared inner join {{ records }} as records on unshared.text_id = records.text_id
    {% endcall %}
    {% call delete_from('raw.shared_lines') %}
        {{ line_order('part_id', 'line_number') }} in (select record_id from unshared)
    {% endcall %}
    {% call delete_from('raw.texts') %}
        not exists (select 1 from raw.shared_lines as lines where lines.text_id = stored.text_id)
    {% endcall %}
    {% call delete_from(records) %}{{ is_of_a_deleted_text() }}{% endcall %}
{%- endmacro %}
