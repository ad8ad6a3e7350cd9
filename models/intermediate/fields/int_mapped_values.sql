-- One row per value of a ruled field of a new line, after the rules' actions, splits and mappings.

{{ config(materialized='view') }}

with entries as (
    select
        lines.content_key,
        lines.feed,
        unnest(lines.fields) as entry,
        generate_subscripts(lines.fields, 1) as value_position,
        feeds.ruled_fields,
        feeds.rules_every_field
    from {{ ref('int_parsed_lines') }} as lines
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
    where feeds.rules_every_field or len(feeds.ruled_fields) > 0
),

delivered as (
    select content_key, feed, value_position, entry.field, entry.name, entry.value, entry.value_type
    from entries
    where rules_every_field or list_contains(ruled_fields, entry.field)
),

-- Each rule reads the line as it was delivered. If its source field is absent, it does nothing.
written as (
    select delivered.content_key, delivered.value_position, delivered.value, delivered.value_type, rules.*
    from delivered
    inner join {{ ref('stg_field_rules') }} as rules
        on delivered.feed = rules.feed and delivered.field = rules.source_field
    where rules.action <> 'delete'

    union all

    select lines.content_key, 0 as value_position, rules.constant as value, 'string' as value_type, rules.*
    from {{ ref('int_parsed_lines') }} as lines
    inner join {{ ref('stg_field_rules') }} as rules on lines.feed = rules.feed
    where rules.action = 'new'
),

pieces as (
    select
        *,
        case
            when value is null or value_type <> 'string' or split_on is null then [value]
            else [{{ trimmed('piece') }} for piece in string_split(value, split_on)]
        end as pieces
    from written
),

-- Empty pieces are passed over, but the field stays present.
filled_pieces as (
    select
        * exclude (value, pieces),
        case when list_count(pieces) > 0 then [piece for piece in pieces if piece is not null] else [null] end as pieces
    from pieces
),

split_values as (
    select
        *,
        unnest(pieces) as value,
        generate_subscripts(pieces, 1) as piece_position,
        case when value_type in ('integer', 'float') then 'number' else value_type end as mapping_type
    from filled_pieces
)

select
    split_values.content_key,
    split_values.feed,
    split_values.target_field as field,
    split_values.target_name as name,
    split_values.rule_number,
    split_values.value_position,
    split_values.piece_position,
    case when mappings.mapping is null then split_values.value else mappings.to_value end as value,
    case when mappings.mapping is null then split_values.value_type else 'string' end as value_type,
    split_values.cast_to,
    split_values.date_format,
    true as is_kept
from split_values
left join {{ ref('stg_value_mappings') }} as mappings
    on
        split_values.mapping = mappings.mapping
        and split_values.mapping_type = mappings.from_type
        and {{ mapping_key('split_values.value', 'split_values.mapping_type') }} = mappings.from_value

union all by name

-- A delivered field stays unless a rule takes it away or writes a field of its name.
select delivered.*, feeds.keeps_other_fields or settings.is_spared is true as is_kept
from delivered
inner join {{ ref('int_feed_plans') }} as feeds on delivered.feed = feeds.feed
left join {{ ref('int_field_settings') }} as settings on delivered.feed = settings.feed and delivered.field = settings.field
anti join written on delivered.content_key = written.content_key and delivered.field = written.target_field
where settings.is_consumed is not true
