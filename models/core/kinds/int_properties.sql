-- One row per content in force, or nested order line of one, that has other fields than its kind's own:
-- those fields, as a JSON object in which linked rows are arrays of objects.

with other_values as (
    select * from {{ ref('int_record_values') }}
    where not is_own
),

array_names as (
    select distinct
        feed,
        line_place > 0 as is_in_line,
        explode({{ each(
            'depth in ' ~ positions_in('places'),
            lower(array_to_string(list_slice(string_split('name', "'.'"), 1, 'depth'), "'.'")),
            where='try_element_at(places, depth) > 0'
        ) }}) as array_name
    from other_values
),

-- The key of a link often has the link's name, which the array takes.
named as (
    select
        other_values.*,
        other_values.name || case when array_names.array_name is null then '' else '_key' end as member_name
    from other_values
    left join array_names
        on
            other_values.feed = array_names.feed
            and (other_values.line_place > 0) = array_names.is_in_line
            and {{ lower('other_values.name') }} = array_names.array_name
),

members as (
    select
        content_key,
        line_place,
        {{ json_path('member_name', 'places') }} as path,
        {{ ordered_list(json_scalar('value', 'value_type'), 'value_position') }} as items
    from named
    group by all
),

objects as (
    select
        content_key,
        line_place,
        {% set json -%}
            case
                when cardinality(items) = 1 then try_element_at(items, 1)
                else '[' || array_join(items, ',') || ']'
            end
        {%- endset -%}
        array_sort(array_agg({{ struct_of(
            sort_path=each('step in ' ~ list_slice('path', 1, -2), lower('step')), path='path', json=json
        ) }})) as members
    from members
    group by content_key, line_place
)

select content_key, line_place, {{ nested_json('members') }} as properties
from objects
