-- One row per content in force, or nested order line of one, that has other fields than its kind's own:
-- those fields, as a JSON object in which linked rows are arrays of objects.
-- An order of several rows has one of its own, under its version_order in the place of a content_key.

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

order_rows as (
    select content_key, version_order, row_order
    from {{ ref('order_versions') }}
    where is_latest and version_row_count > 1
),

all_members as (
    select content_key, line_place, cast(null as bigint) as version_order, path, items from members

    union all

    -- Each is that of the last row that fills it.
    select null as content_key, 0 as line_place, order_rows.version_order, members.path, members.items
    from order_rows
    inner join members on order_rows.content_key = members.content_key and members.line_place = 0
    qualify order_rows.row_order = max(order_rows.row_order) over (
        partition by order_rows.version_order, {{ lower('try_element_at(members.path, 1)') }}
    )
),

objects as (
    select
        content_key,
        line_place,
        version_order,
        {% set json -%}
            case
                when cardinality(items) = 1 then try_element_at(items, 1)
                else '[' || array_join(items, ',') || ']'
            end
        {%- endset -%}
        array_sort(array_agg({{ struct_of(
            sort_path=each('step in ' ~ list_slice('path', 1, -2), lower('step')), path='path', json=json
        ) }})) as members
    from all_members
    group by content_key, line_place, version_order
)

select content_key, line_place, version_order, {{ nested_json('members') }} as properties
from objects
