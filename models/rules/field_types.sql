-- One row per value of a ruled field of a new line, with the type that it must have. Null leaves it as it is.
-- Besides the types of seeds/field_rules.csv there are `amount`, with six places, `number`, whole or not, `id` and
-- `currency`. An `opposite` is a `bool` that is turned round.

select
    mapped.*,
    settings.is_id is true as is_id,
    coalesce(settings.strategy, feeds.strategy, '') = 'sum' and settings.is_id is not true and mapped.is_kept
        as is_summed,
    coalesce(settings.own_type = 'money', is_summed) as may_have_currency,
    settings.own_type is null and coalesce(event_fields.cast_to, mapped.rule_cast, '') = 'opposite' as is_opposite,
    case
        when settings.own_type in ('amount', 'money') and mapped.rule_cast = 'integer' then 'integer'
        when settings.own_type = 'money' then 'amount'
        when settings.own_type is not null then settings.own_type
        -- Every other field of a consent line is a purpose, with a yes or a no.
        when feeds.kind = 'consent' and mapped.is_kept and settings.is_id is not true then 'bool'
        when is_opposite then 'bool'
        when is_summed and coalesce(mapped.rule_cast, 'string') = 'string' then 'number'
        when coalesce(event_fields.cast_to, mapped.rule_cast) is not null
            then coalesce(event_fields.cast_to, mapped.rule_cast)
        -- A time of Parquet that names no zone is in the feed's.
        when mapped.value_type = 'timestamp' and mapped.value not like '%Z' then 'timestamp'
    end as cast_to,
    -- The dates and times of a processor, a sheet or Parquet are written as ISO 8601 already.
    case
        when mapped.value_type not in ('date', 'timestamp', 'cell_time')
            then coalesce(mapped.rule_date_format, feeds.date_format)
    end as date_format
from {{ ref('value_mapping') }} as mapped
inner join {{ ref('stg_value_settings') }} as feeds on mapped.feed = feeds.feed
left join {{ ref('int_field_settings') }} as settings on mapped.feed = settings.feed and mapped.field = settings.field
left join {{ ref('int_event_fields') }} as event_fields
    on mapped.content_key = event_fields.content_key and mapped.field = event_fields.field
-- A cell with an error such as #N/A says nothing, and is left out. Where that would clear an attribute, or change an
-- amount, a time or an answer, it stays, and `casts` rejects its line.
where
    (mapped.value_type = 'cell_error' and mapped.value is not null) is not true
    or (
        mapped.is_kept and settings.is_id is not true
        and (
            feeds.mode <> 'incremental' or feeds.kind in ('consent', 'pages')
            or (settings.own_type is not null and feeds.kind <> 'products')
        )
    )
