-- A source that cannot be listed is never taken for an empty folder.

select * from {{ ref('needs_attention') }}
where cause = 'unlisted_source'
