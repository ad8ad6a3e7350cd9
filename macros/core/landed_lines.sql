{# Lines of one text file are numbered below this, so (part, line) fits in one ordered number. #}
{% macro line_order(part_position, line_number) -%}
    {{ part_position }} * 10000000000 + {{ line_number }}
{%- endmacro %}


{% macro part_of(record_id) -%}
    {{ record_id }} // 10000000000
{%- endmacro %}


{# Gives each of some lines, named by a query of their record ids, a text and a stored record of its own. #}
{% macro unshare_lines(record_ids) -%}
    {%- set records = 'intermediate.int_stored_records' -%}
    create or replace temporary table unshared as
    select *, {{ line_order('part_id', 'line_number') }} as record_id from raw.shared_lines
    where record_id in ({{ record_ids }});

    insert into raw.own_lines
    select part_id, line_number, line, cells from unshared inner join raw.texts using (text_id);
    insert into {{ records }} by name
    select unshared.* exclude (text_id), records.* exclude (record_id, part_id, line_number, text_id)
    from unshared inner join {{ records }} as records using (text_id);

    delete from raw.shared_lines where {{ line_order('part_id', 'line_number') }} in (select record_id from unshared);
    delete from raw.texts as texts
    where not exists (select 1 from raw.shared_lines as lines where lines.text_id = texts.text_id);
    {{ forget_deleted_texts(records) }}
    drop table unshared;
{%- endmacro %}
