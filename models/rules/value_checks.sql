-- One row per field of a new line that cannot be cast, or is required and missing. Each rejects its line.

with invalid as (
    select
        content_key,
        name as field,
        {{ excerpt('invalid_text') }} || case
            when doubt = 'lost_digits' then ' has lost digits: a spreadsheet rounded it. Export the column as text.'
            when doubt = 'cell_error' then ' is a formula''s error. To read it as empty, add it to `null_values`.'
            when doubt = 'cut_id' then ' would be another id without its fraction. Remove the `integer` cast.'
            when doubt = 'future_time' then ' is over a day after the line landed. See `date_format` and `timezone`.'
            when doubt = 'empty_time' then ' is how some systems write no time. If so, add it to `null_values`.'
            when doubt = 'open_century'
                then ' would be over a year after the delivery. Tell its century with `two_digit_years_from`.'
            when is_opposite then ' is not true, false, yes, no or a number, which `opposite` could turn round.'
            when cast_to = 'bool' then ' is not true, false, yes, no or a number. A `mapping` can translate it.'
            when cast_to not in ('date', 'timestamp')
                then
                    ' is not a plain number in range. See `decimal_separator`, `thousands_separator` and `null_values`'
                    || case when cast_to in ('amount', 'number') then ', or the rule `currency_signs`.' else '.' end
            else concat(' is not a ', cast_to, ' written as ', coalesce(date_format, 'ISO 8601'), '. ', case
                when try_cast(replace(invalid_text, ',', '.') as double) is not null
                    then 'For a number, `date_format` is `excel` (a spreadsheet day), `unix` (seconds) or `unix_ms`.'
                when upper(invalid_text) like '%:%T'
                    then 'See `date_format`. A short name of a zone must be that of the `timezone` at that time.'
                else 'See `date_format`.'
            end)
        end as message
    from {{ ref('casts') }}
    where invalid_text is not null
),

required as (
    select lines.content_key, settings.field
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('int_field_settings') }} as settings on lines.feed = settings.feed
    where settings.is_required

    union all

    select content_key, field from {{ ref('int_event_fields') }}
    where is_required

    union all

    -- An event that has the field event_id or event_at must fill it.
    select casts.content_key, casts.field
    from {{ ref('casts') }} as casts
    inner join {{ ref('int_field_settings') }} as settings
        on casts.feed = settings.feed and casts.field = settings.field
    where casts.field in ('event_id', 'event_at') and settings.own_type is not null
),

filled as (
    select content_key, field from {{ ref('casts') }}
    where value is not null or invalid_text is not null
)

select content_key, 'invalid_value' as reason, field, message
from invalid

union

select
    required.content_key, 'missing_field' as reason, required.field, 'A required field is empty or absent.' as message
from required
anti join filled on required.content_key = filled.content_key and required.field = filled.field
