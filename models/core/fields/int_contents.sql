-- One row per distinct line ever read under the present rules: its ids, its fields after the rules, and its problems.

{{ config(materialized='stored', meta={'work': 'lines'}) }}

with ruled as (
    select
        content_key,
        {{ ordered_list(
            struct_of(value='value', value_type='value_type', name='name', places='places'),
            '(value_position, rule_number, piece_position)'
        ) }} as entries
    from {{ ref('casts') }}
    -- Id fields are not attributes.
    where is_kept and not is_id
    group by content_key
),

ids as (
    select
        content_key,
        nullif(array_sort(
            array_agg({{ struct_of(id_rank='id_rank', id_type='id_type', id_value='id_value') }})
            filter (where why_ignored is null)
        ), {{ list_of() }}) as ids,
        min(why_ignored) as why_id_ignored
    from {{ ref('int_id_values') }}
    group by content_key
),

problems as (
    select
        content_key,
        array_sort(array_agg({{ struct_of(reason='reason', field='field', message='message') }})) as problems
    from {{ ref('int_line_problems') }}
    group by content_key
),

assembled as (
    select
        lines.content_key,
        feeds.mode,
        feeds.has_sum,
        -- Whether an attribute could hold a value twice. The caret and CSV parsers alone never give it that.
        feeds.kind in ('users', 'groups')
        and (parts.format = 'jsonl' or parts.needs_assembly or ruled.entries is not null) as may_repeat,
        -- Under `pii: reject`, nothing of a line that is refused may be kept: no id, and no message that quotes it.
        feeds.rejects_pii and problems.problems is not null as is_masked,
        case
            when is_masked then {{ each('id in ids.ids', masked_id('id')) }}
            else ids.ids
        end as ids,
        coalesce(
            nullif({{ each('problem in problems.problems', where="problem.reason = 'pii'") }}, {{ list_of() }}),
            problems.problems
        ) as problems,
        case when lines.fault is null and not is_masked then ids.why_id_ignored end as why_id_ignored,
        {{ each(
            'entry in ruled.entries', field_entry('entry.name', 'entry.value', 'entry.value_type', 'entry.places')
        ) }} as ruled_entries,
        case
            when problems.problems is not null then {{ list_of() }}
            when feeds.rules_every_field or not feeds.keeps_other_fields then coalesce(ruled_entries, {{ list_of() }})
            when cardinality(feeds.ruled_fields) = 0 then lines.fields
            else {{ list_concat(
                each('entry in lines.fields', where='not array_contains(feeds.ruled_fields, entry.field)'),
                'ruled_entries'
            ) }}
        end as fields
    from {{ ref('int_new_fields') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
    left join ruled on lines.content_key = ruled.content_key
    left join ids on lines.content_key = ids.content_key
    left join problems on lines.content_key = problems.content_key
)

select
    content_key,
    ids,
    fields,
    problems,
    why_id_ignored,
    is_masked,
    -- Without sums or repeated values, a profile's only record is its state as it stands.
    case
        when has_sum then true
        when may_repeat then {{ has_repeats('fields', 'entry', key='entry.field, entry.value') }}
        else false
    end as needs_folding,
    case when mode = 'changes' then {{ meaning_key('ids', 'fields') }} end as meaning_key
from assembled
{{ unless_stored('assembled', 'content_key') }}
