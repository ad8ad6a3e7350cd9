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
        unnest([
            lower(array_to_string(string_split(name, '.')[:depth], '.'))
            for depth in generate_series(1, len(places)) if places[depth] > 0
        ]) as array_name
    from other_values
),

-- The key of a link often has the link's name, which the array takes.
named as (
    select
        other_values.*,
        concat(other_values.name, case when array_names.array_name is not null then '_key' end) as member_name
    from other_values
    left join array_names
        on
            other_values.feed = array_names.feed
            and (other_values.line_place > 0) = array_names.is_in_line
            and lower(other_values.name) = array_names.array_name
),

members as (
    select
        content_key,
        line_place,
        {{ json_path('member_name', 'places') }} as path,
        {{ ordered_list(json_scalar('value', 'value_type'), 'value_position') }} as items
    from named
    group by content_key, line_place, path
),

objects as (
    select
        content_key,
        line_place,
        list_sort(list({
            'sort_path': [lower(step) for step in path[:-2]],
            'path': path,
            'json': case when len(items) = 1 then items[1] else '[' || array_to_string(items, ',') || ']' end
        })) as members
    from members
    group by content_key, line_place
)

select content_key, line_place, {{ nested_json('members') }} as properties
from objects
