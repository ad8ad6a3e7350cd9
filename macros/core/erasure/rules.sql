{#
    A model as a subquery over other inputs, given as model='name of a CTE', so that an erasure follows a rule as it is
    written. The owner's models that it reads are taken in likewise, and any other table as it was last built.
#}
{% macro rule_over(name) -%}
    {%- if execute -%}
        {%- set node = graph.nodes['model.firstparty.' ~ name] -%}
        {%- set code = namespace(text=modules.re.sub('(?s)\\{\\{-?\\s*config\\(.*?\\)\\s*-?\\}\\}', '', node.raw_code)) -%}
        {%- set inputs = {} -%}
        {%- for parent in graph.nodes.values() if parent.unique_id in node.depends_on.nodes -%}
            {%- set is_own = parent.language == 'sql' and parent.package_name == 'firstparty' and parent.fqn[1] != 'core' -%}
            {%- set table = identifier(parent.schema) ~ '.' ~ identifier(parent.alias) -%}
            {%- set input = kwargs.get(parent.name) or (is_own and '"' ~ parent.name ~ '"') or table -%}
            {%- do inputs.update({input: rule_over(parent.name, **kwargs)}) if is_own -%}
            {%- set code.text = modules.re.sub('ref\\(\\s*.' ~ parent.name ~ '.\\s*\\)', "'" ~ input ~ "'", code.text) -%}
        {%- endfor -%}
        (
            {% for input, query in inputs.items() %}{{ 'with' if loop.first else ',' }} {{ input }} as {{ query }}{% endfor %}
            select * from (
                {{ render(code.text) }}
            )
        )
    {%- endif -%}
{%- endmacro %}
