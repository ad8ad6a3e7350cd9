-- One row per distinct line ever read under the present rules: its ids, its fields after the rules, and its problems.

{{ config(materialized='stored', meta={'work': 'lines'}) }}

with ruled as (
    select
        content_key,
        {{ ordered_list(
            struct_of(
                value='value', value_type='value_type', name='name', places='places', has_rule='rule_number is not null'
            ),
            '(value_position, rule_number, piece_position)'
        ) }} as entries
    from {{ ref('casts') }}
    -- Id fields are not attributes.
    where is_kept and not is_id
    group by content_key
),

cut_values as (
    select content_key, array_sort(array_agg(distinct name)) as names
    from {{ ref('casts') }}
    where is_fraction_cut
    group by content_key
),

sum_marks as (
    {% set summed_name = prefixed_name('feeds.attribute_prefix', 'marks.name', 'marks.rule_number is not null') -%}
    select
        marks.content_key,
        array_sort(array_agg(
            {{ struct_of(field=lower(summed_name), sign='marks.sign', code='marks.code') }}
        )) as marks
    from {{ ref('int_currency_marks') }} as marks
    inner join {{ ref('int_feed_plans') }} as feeds on marks.feed = feeds.feed
    where marks.is_summed
    group by marks.content_key
),

repeated_ids as (
    select
        content_key,
        nullif(array_sort(
            array_agg({{ struct_of(id_rank='id_rank', id_type='id_type', id_value='id_value') }})
            filter (where why_ignored is null)
        ), {{ list_of() }}) as ids,
        array_agg({{ struct_of(id_type='id_type', id_value='id_value', delivered_value='delivered_value') }})
        filter (where why_ignored is null and delivered_value <> id_value) as respelled_ids,
        array_sort(array_agg(id_type) filter (where why_ignored is not null and not is_blocked)) as invalid_id_types,
        min(why_ignored) as why_id_ignored
    from {{ ref('int_id_values') }}
    group by content_key
),

ids as (
    select
        * {{ exclude('ids') }},
        case
            when cardinality(ids) > 1 and {{ has_repeats('ids', 'id', key='id') }}
                then array_sort({{ list_distinct('ids') }})
            else ids
        end as ids
    from repeated_ids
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
        and (parts.format not in ('caret', 'csv') or parts.needs_assembly or ruled.entries is not null) as may_repeat,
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
        case when not is_masked then nullif(ids.respelled_ids, {{ list_of() }}) end as respelled_ids,
        case when lines.fault is null and not is_masked then ids.why_id_ignored end as why_id_ignored,
        case when feeds.kind = 'consent' then ids.invalid_id_types end as invalid_id_types,
        currencies.possible_currencies,
        case when problems.problems is null then sum_marks.marks end as sum_marks,
        rescued.fields as rescued_fields,
        changes.is_deleted is true as is_deleted,
        changes.updated_at,
        -- For the warnings about rules.
        case when problems.problems is null and changes.is_deleted is not true then cut_values.names end
            as cut_fields,
        case
            when lines.fault is null and cardinality(feeds.source_fields) > 0
                then {{ each('entry in lines.fields', 'entry.field') }}
        end as delivered_fields,
        feeds.source_fields,
        {{ each('entry in ruled.entries', field_entry(
            prefixed_name('feeds.attribute_prefix', 'entry.name', 'entry.has_rule'),
            'entry.value', 'entry.value_type', 'entry.places'
        )) }} as ruled_entries,
        {% set prefixed = prefixed_name('feeds.attribute_prefix', 'entry.name', 'false') -%}
        {% set is_unruled = 'not array_contains(feeds.ruled_fields, entry.field)' -%}
        case
            when problems.problems is not null then {{ list_of() }}
            when changes.is_deleted and feeds.kind = 'orders'
                then {{ each('entry in ruled_entries', where="entry.field = 'order_id'") }}
            when changes.is_deleted then {{ list_of() }}
            when feeds.rules_every_field or not feeds.keeps_other_fields then coalesce(ruled_entries, {{ list_of() }})
            when feeds.attribute_prefix is not null then {{ list_concat(each(
                'entry in lines.fields', field_entry(prefixed, 'entry.value', 'entry.value_type', 'entry.places'),
                where=is_unruled
            ), 'ruled_entries') }}
            when cardinality(feeds.ruled_fields) = 0 then lines.fields
            else {{ list_concat(each('entry in lines.fields', where=is_unruled), 'ruled_entries') }}
        end as fields
    from {{ ref('int_new_fields') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
    left join ruled on lines.content_key = ruled.content_key
    left join {{ ref('line_currencies') }} as currencies on lines.content_key = currencies.content_key
    left join sum_marks on lines.content_key = sum_marks.content_key
    left join cut_values on lines.content_key = cut_values.content_key
    left join {{ ref('int_rescued_fields') }} as rescued on lines.content_key = rescued.content_key
    left join {{ ref('int_line_changes') }} as changes on lines.content_key = changes.content_key
    left join ids on lines.content_key = ids.content_key
    left join problems on lines.content_key = problems.content_key
)

select
    content_key,
    ids,
    respelled_ids,
    fields,
    invalid_id_types,
    possible_currencies,
    sum_marks,
    rescued_fields,
    problems,
    why_id_ignored,
    cut_fields,
    case
        when delivered_fields is not null
            then {{ each('source in source_fields', where='not array_contains(delivered_fields, source)') }}
    end as lacking_sources,
    is_deleted,
    updated_at,
    is_masked,
    -- Without sums or repeated values, a profile's only record is its state as it stands.
    case
        when has_sum then true
        when may_repeat then {{ has_repeats('fields', 'entry', key='entry.field, entry.value') }}
        else false
    end as needs_folding,
    case when mode = 'changes' and not is_deleted then {{ meaning_key('ids', 'fields') }} end as meaning_key
from assembled
{{ unless_stored('assembled', 'content_key') }}
