-- One row per value of a ruled field of a new line, or constant of a rule, after `split_on`.

{{ config(materialized='view') }}

{#- With a mark after each piece, a piece is in quotes or runs up to the next mark. #}
{%- set quoted = '[\\s\\p{Zs}]*"[^"]*(?:""[^"]*)*"[\\s\\p{Zs}]*' %}
{%- set with_marks = 'replace(value, split_on, chr(31)) || chr(31)' %}
{%- set marked = regex_captures(with_marks, '((?:' ~ quoted ~ '|[^\\x1f]*)\\x1f)') %}
{%- set piece = 'replace(left(piece, length(piece) - 1), chr(31), split_on)' %}
{%- set unquoted %}
    case
        when {{ is_shaped('piece', literal(quoted ~ '\\x1f')) }}
            then replace({{ regex_remove(piece, '^[^"]*"|"[^"]*$') }}, '""', '"')
        else {{ piece }}
    end
{%- endset %}

with ruled as (
    select * from {{ ref('int_ruled_values') }}

    union all

    select
        lines.content_key, lines.feed, rules.target_field as field, rules.target_name as name, 0 as value_position,
        rules.constant as value, 'string' as value_type, true as is_kept, null as places,
        rules.rule_number, rules.split_on, rules.mapping, rules.cast_to, rules.date_format
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('stg_field_rules') }} as rules on lines.feed = rules.feed
    where rules.action = 'new'
),

pieces as (
    select
        *,
        case
            when split_on is null or value_type <> 'string' then null
            when contains(value, '"') and not contains(value, chr(31))
                then {{ each('piece in ' ~ each('piece in ' ~ marked, unquoted | trim), trimmed('piece')) }}
            else {{ each('piece in ' ~ string_split('value', 'split_on'), trimmed('piece')) }}
        end as pieces
    from ruled
),

-- Empty pieces are passed over, but a field with no other stays present.
filled_pieces as (
    select
        *,
        case
            when pieces is null then {{ list_of('value') }}
            else {{ or_one_null(each('piece in pieces', where='piece is not null')) }}
        end as filled_pieces
    from pieces
),

split_values as (
    select
        content_key, feed, field, name, is_kept, rule_number, value_position, places, mapping,
        cast_to as rule_cast,
        date_format as rule_date_format,
        value_type as delivered_type,
        case
            when value_type in ('integer', 'float') then 'number'
            when value_type = 'bool' then 'bool'
            else 'string'
        end as compared_type,
        {{ unnest_numbered('filled_pieces', 'delivered_value', 'piece_position') }}
    from filled_pieces
)

select
    *,
    {{ mapping_key('delivered_value', 'compared_type') }} as compared_value,
    case when mapping is not null then {{ lower('delivered_value') }} end as in_lower_case
from split_values
