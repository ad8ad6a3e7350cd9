-- One row per accepted line of a `transactions` feed. Two equal lines are two transactions.

select
    cast(records.profile_key as string) as profile_id,
    cast({{ value_of('contents.fields', 'txn_date') }} as date) as txn_date,
    {{ amount(value_of('contents.fields', 'txn_price')) }} as txn_price,
    {{ amount(value_of('contents.fields', 'txn_qty')) }} as txn_qty,
    cast(coalesce(properties.properties, '{}') as {{ sql_type('json') }}) as properties,
    records.feed,
    parts.source_file,
    records.line_number,
    parts.archive_member,
    records.record_id
from {{ ref('int_records_in_force') }} as records
inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
left join {{ ref('int_properties') }} as properties on records.content_key = properties.content_key
where records.kind = 'transactions'
