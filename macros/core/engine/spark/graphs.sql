{#
    Spark's recursion cannot look back, so each round is a table. A node takes the lowest number among its neighbours,
    and then that node's own, which shortens a long chain.
#}
{% macro spark__lowest_connected_nodes(query_of_edges) -%}
    {%- set edges = this.identifier ~ '_edges' -%}
    {%- do spark__set_aside(edges, query_of_edges) -%}
    {%- for number in range(1000 if is_on_a_lake() else 0) -%}
        {%- set round, known = this.identifier ~ '_' ~ number % 2, this.identifier ~ '_' ~ (number + 1) % 2 -%}
        {%- call set_aside(round) -%}
            {%- if number -%}
                with nearest as (
                    select edges.node, min(known.lowest_node) as lowest_node
                    from {{ edges }} as edges
                    inner join {{ known }} as known on edges.neighbour = known.node
                    group by edges.node
                )
                select nearest.node, least(own.lowest_node, further.lowest_node) as lowest_node,
                    further.lowest_node < own.lowest_node as has_changed
                from nearest
                inner join {{ known }} as own on nearest.node = own.node
                inner join {{ known }} as further on least(nearest.lowest_node, own.lowest_node) = further.node
            {%- else -%}
                select node, least(node, min(neighbour)) as lowest_node, true as has_changed
                from {{ edges }}
                group by node
            {%- endif -%}
        {%- endcall -%}
        {%- if not run_query('select 1 from ' ~ round ~ ' where has_changed limit 1') | length -%}
            {{ return(round) }}
        {%- endif -%}
        {{- refuse_a_long_chain() if loop.last -}}
    {%- endfor -%}
    {{ this.identifier }}_0
{%- endmacro %}


{% macro spark__with_reached(tables, starts, edges) -%}
    {%- set name, lake = this.identifier, is_on_a_lake() and adapter.lake() -%}
    {%- set reached = namespace(table=name ~ '_0') -%}
    {%- do spark__set_aside(reached.table, 'with ' ~ tables ~ ', firsts (origin, node) as (' ~ starts ~ ')'
        ~ ' select distinct * from firsts') -%}
    {%- for number in range(1, 1000) if lake and lake.count_aside(name ~ '_0') -%}
        {%- do spark__set_aside(name ~ '_edges', 'with ' ~ tables ~ ', steps (node, next_node) as (' ~ edges ~ ')'
            ~ ' select * from steps') if loop.first -%}
        {%- set earlier = reached.table -%}
        {%- set reached.table = name ~ '_' ~ number -%}
        {%- call set_aside(reached.table) -%}
            select * from {{ earlier }}
            union
            select reached.origin, edges.next_node
            from {{ earlier }} as reached inner join {{ name }}_edges as edges on reached.node = edges.node
        {%- endcall -%}
        {%- if lake.count_aside(reached.table) == lake.count_aside(earlier) -%}
            {%- break -%}
        {%- endif -%}
        {{- refuse_a_long_chain() if number == 999 -}}
    {%- endfor -%}
    with {{ tables }}, reached as (select origin, node from {{ reached.table }})
{%- endmacro %}


{% macro refuse_a_long_chain() -%}
    {{ exceptions.raise_compiler_error('The target spark cannot follow so long a chain of linked ids.') }}
{%- endmacro %}
