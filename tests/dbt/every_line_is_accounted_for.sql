-- Each line that the loaders read was accepted, rejected or filtered: no model may lose or double one.

select * from {{ ref('import_files') }}
where lines_read <> lines_accepted + lines_rejected + lines_filtered
