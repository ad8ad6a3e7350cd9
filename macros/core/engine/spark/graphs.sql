{#
    Spark's recursion cannot look back, so each round is a table. A node takes the lowest number among its neighbours,
    and then that node's own, which shortens a long chain.
#}
{% macro spark__lowest_connected_nodes(query_of_edges) -%}
    {%- set rounds, edges = [], this.incorporate(path={'identifier': this.identifier ~ '_edges'}) -%}
    {%- for number in range(1000 if execute and flags.WHICH in ('build', 'run') else 0) -%}
        {%- do spark_store(edges, query_of_edges) if loop.first -%}
        {%- set round = this.incorporate(path={'identifier': this.identifier ~ '_round_' ~ number % 2}) -%}
        {%- set query -%}
            {%- if rounds -%}
                with nearest as (
                    select edges.node, min(known.lowest_node) as lowest_node
                    from {{ edges }} as edges
                    inner join {{ rounds[-1] }} as known on edges.neighbour = known.node
                    group by edges.node
                )
                select nearest.node, least(own.lowest_node, further.lowest_node) as lowest_node,
                    further.lowest_node < own.lowest_node as has_changed
                from nearest
                inner join {{ rounds[-1] }} as own on nearest.node = own.node
                inner join {{ rounds[-1] }} as further on least(nearest.lowest_node, own.lowest_node) = further.node
            {%- else -%}
                select node, least(node, min(neighbour)) as lowest_node, true as has_changed
                from {{ edges }}
                group by node
            {%- endif -%}
        {%- endset -%}
        {%- do spark_store(round, query) -%}
        {%- do rounds.append(round) -%}
        {%- if not run_query('select 1 from ' ~ round ~ ' where has_changed limit 1') | length -%}
            {{ return(round) }}
        {%- elif loop.last -%}
            {{ exceptions.raise_compiler_error('The target spark cannot follow so long a chain of linked ids.') }}
        {%- endif -%}
    {%- endfor -%}
    {{ this }}_round_0
{%- endmacro %}
