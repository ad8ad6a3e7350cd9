{#
    A rule as a subquery over other inputs, given as model='name of a CTE', so that an erasure follows the rule as it
    is written. What else the rule reads is taken as it was last built.
#}
{% macro rule_over(rule) -%}
    {%- if execute -%}
        {%- set node = graph.nodes['model.firstparty.' ~ rule] -%}
        {%- set code = namespace(text=modules.re.sub('(?s)\\{\\{-?\\s*config\\(.*?\\)\\s*-?\\}\\}', '', node.raw_code)) -%}
        {%- for parent in graph.nodes.values() if parent.unique_id in node.depends_on.nodes -%}
            {%- set table = kwargs.get(parent.name) or identifier(parent.schema) ~ '.' ~ identifier(parent.alias) -%}
            {%- set code.text = modules.re.sub('ref\\(\\s*.' ~ parent.name ~ '.\\s*\\)', "'" ~ table ~ "'", code.text) -%}
        {%- endfor -%}
        (
            {{ render(code.text) }}
        )
    {%- endif -%}
{%- endmacro %}
