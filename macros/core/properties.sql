{# JSON text as the column `properties`. #}
{% macro as_object(text) -%}
    cast(coalesce({{ text }}, '{}') as {{ sql_type('json') }})
{%- endmacro %}


{#
    The way to a value in a JSON object, as names (escaped, without quotes) and positions in turn:
    `lines.product.name` at the places [2, 1] is [lines, 0000000002, product, 0000000001, name].
#}
{% macro json_path(name, places) -%}
    {%- set quoted = json_scalar(name, "'string'") -%}
    {%- set escaped = 'substr(' ~ quoted ~ ', 2, length(' ~ quoted ~ ') - 2)' -%}
    {%- set pieces = string_split(escaped, "'.'") -%}
    {%- set steps -%}
        {%- call each('depth in ' ~ positions_in(pieces)) -%}
            {{ item_at(pieces, 'depth') }} || case
                when depth = cardinality({{ string_split(name, "'.'") }}) then ''
                when {{ item_at(places, 'depth') }} > 0
                    then chr(31) || lpad(cast({{ item_at(places, 'depth') }} as string), 10, '0') || chr(31)
                else '.'
            end
        {%- endcall -%}
    {%- endset -%}
    case
        when cardinality({{ places }}) > 0 then split(array_join({{ steps }}, ''), chr(31))
        else {{ list_of(escaped) }}
    end
{%- endmacro %}


{#
    A JSON object from a sorted list of {sort_path, path, json}. Before each member, it closes the arrays and objects
    that the one before it was in and it is not, and opens its own.
#}
{% macro nested_json(members) -%}
    {%- set member, last = item_at(members, 'place'), item_at(members, -1) -%}
    {%- set path = member ~ '.sort_path' -%}
    {%- set before = 'coalesce(' ~ item_at(members, 'place - 1') ~ '.sort_path, ' ~ list_of() ~ ')' -%}
    {%- set is_shared = list_slice(path, 1, 'depth') ~ ' = ' ~ list_slice(before, 1, 'depth') -%}
    {%- set shared_depth = len(each('depth in ' ~ positions_in(path), where=is_shared)) -%}
    {%- set openers -%}
        {%- call each('depth in ' ~ generate_series('shared + 1', len(path))) -%}
            case when depth % 2 = 1 then '"' || {{ item_at(member ~ '.path', 'depth') }} || '":[' else '{' end
        {%- endcall -%}
    {%- endset -%}
    {%- set nested_member -%}
        {%- call each('shared in ' ~ list_of(shared_depth)) -%}
            concat(
                {{ closing_brackets(before, 'shared') }},
                case when place > 1 then ',' else '' end,
                array_join({{ openers }}, ''),
                '"', {{ item_at(member ~ '.path', -1) }}, '":', {{ member }}.json
            )
        {%- endcall -%}
    {%- endset -%}
    {%- set flat_member -%} '"' || {{ item_at('one.path', 1) }} || '":' || one.json {%- endset -%}
    '{' || case
        when cardinality({{ last }}.sort_path) = 0 then array_join({{ each('one in ' ~ members, flat_member) }}, ',')
        else array_join(flatten({{ each('place in ' ~ positions_in(members), nested_member) }}), '')
            || {{ closing_brackets(last ~ '.sort_path', '0') }}
    end || '}'
{%- endmacro %}

{% macro closing_brackets(path, kept_depth) -%}
    {%- set closers = each(
        'depth in ' ~ generate_series(kept_depth ~ ' + 1', len(path)), "case when depth % 2 = 1 then ']' else '}' end"
    ) -%}
    reverse(array_join({{ closers }}, ''))
{%- endmacro %}
