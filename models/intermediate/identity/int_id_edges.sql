-- One row per link between two ids and direction, with the ids as their seniority.
{{ config(materialized='view') }}

with links as (
    select one.seniority as one, other.seniority as other
    from {{ ref('int_id_links') }} as id_links
    inner join {{ ref('int_known_ids') }} as one on id_links.id_key = one.id_key
    inner join {{ ref('int_known_ids') }} as other on id_links.linked_key = other.id_key
)

select one as node, other as neighbour from links
union
select other as node, one as neighbour from links
