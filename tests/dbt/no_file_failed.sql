-- Nothing of a failed file is applied. Every run tries it again.

select * from {{ ref('needs_attention') }}
where cause = 'failed_file'
