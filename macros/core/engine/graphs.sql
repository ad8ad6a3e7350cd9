{#
    A table of (node, lowest_node): for each node in the query `links(one, other)`, the lowest one that it is connected
    to. Each round passes on only the numbers that got lower, so neither a cycle nor one node with a million neighbours
    blows up.
#}
{% macro lowest_connected_nodes(links) -%}
    {%- set edges -%}
        with links as ({{ links }})
        select one as node, other as neighbour from links
        union
        select other as node, one as neighbour from links
    {%- endset -%}
    {{ return(adapter.dispatch('lowest_connected_nodes', 'firstparty')(edges)) }}
{%- endmacro %}

{% macro default__lowest_connected_nodes(edges) -%}
    (
        with recursive all_edges as materialized ({{ edges }}),

        lowest (node, lowest_node) using key (node) as (
            select node, least(node, min(neighbour)) from all_edges group by node
            union all
            select edges.neighbour, min(lowered.lowest_node)
            from lowest as lowered
            inner join all_edges as edges on lowered.node = edges.node
            inner join recurring.lowest as so_far on edges.neighbour = so_far.node
            where lowered.lowest_node < so_far.lowest_node
            group by edges.neighbour
        )

        select node, lowest_node from lowest
    )
{%- endmacro %}


{#
    Starts a query with the CTEs in the body of a `call` block, and then `reached (origin, node)`. That has the rows of
    the query `starts`, and each node to which the query `edges (node, next_node)` leads from one, with its origin.
#}
{% macro with_reached(starts, edges) -%}
    {{ adapter.dispatch('with_reached', 'firstparty')(caller(), starts, edges) }}
{%- endmacro %}

{% macro default__with_reached(tables, starts, edges) -%}
    with recursive {{ tables }},

    steps (node, next_node) as materialized ({{ edges }}),

    reached (origin, node) as (
        {{ starts }}
        union
        select reached.origin, steps.next_node from reached inner join steps on reached.node = steps.node
    )
{%- endmacro %}
