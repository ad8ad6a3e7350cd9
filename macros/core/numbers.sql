{#
    A number as it is written in SQL (-1234.5), or null if the text is no number under the given separators.
    The shape is checked first, because a bare cast would take 0x10, 1_000 and nan.
#}
{% macro plain_number(text, decimal_separator, thousands_separator) -%}
    {%- set in_english -%}
        translate(
            {{ with_plain_spaces(text) }},
            concat({{ decimal_separator }}, coalesce({{ with_plain_spaces(thousands_separator) }}, chr(1)), '.,'),
            '.,??'
        )
    {%- endset -%}
    {%- set shape = '[+-]?((\\d+|[1-9]\\d{0,2}(,\\d{2,3})*,\\d{3})(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,3})?' -%}
    case
        {#- Most numbers are plain already. #}
        when {{ decimal_separator }} = '.' and {{ is_shaped(text, literal('-?\\d+(\\.\\d+)?')) }} then {{ text }}
        when {{ is_shaped(in_english, literal(shape)) }} then replace({{ in_english }}, ',', '')
    end
{%- endmacro %}


{# Spreadsheets group digits with no-break spaces, which nobody can tell from plain ones. #}
{% macro with_plain_spaces(text) -%}
    translate({{ text }}, {{ literal('\u00a0\u202f') }}, '  ')
{%- endmacro %}


{# A plain number cut toward zero; null past 64 bits. Its decimals go first, or a cast would round them. #}
{% macro whole_part(number) -%}
    {%- set without_decimals -%}
        case when contains(lower({{ number }}), 'e') then {{ number }} else split_part({{ number }}, '.', 1) || '.0' end
    {%- endset -%}
    try_cast({{ trunc(exact_number(without_decimals)) }} as bigint)
{%- endmacro %}


{# Sums are exact to 15 decimal places. #}
{% macro exact_number(text) -%}
    try_cast({{ text }} as decimal(38, 15))
{%- endmacro %}


{# An exact number as text: 18 for an integer, 18.0 or 18.25 otherwise. A plain cast would give 9E-8 on Spark. #}
{% macro exact_number_text(number, is_integer) -%}
    trim(trailing '.' from trim(trailing '0' from try_cast({{ number }} as string)))
    || case when not {{ is_integer }} and {{ number }} % 1 = 0 then '.0' else '' end
{%- endmacro %}


{# Six places, and wide enough that a price times a quantity cannot overflow. #}
{% macro amount_type() -%}
    decimal(24, 6)
{%- endmacro %}

{% macro amount(text) -%}
    try_cast({{ text }} as {{ amount_type() }})
{%- endmacro %}


{% macro is_whole_number(text) -%}
    {{ is_shaped(text, literal('[+-]?\\d+')) }}
{%- endmacro %}


{# Whether a plain number is small enough that no sum of such numbers overflows. #}
{% macro is_summable(number) -%}
    abs(try_cast({{ number }} as double)) < 1e18
{%- endmacro %}


{# The sum of a list of {amount, is_new}, without an amount that is not new and equals the sum up to the last new one. #}
{% macro total_without_repeats(terms) -%}
    {%- set type = 'decimal(37, 15)' -%}
    {%- set total -%}
        cast(so_far.total + case when not item.is_new and item.amount = so_far.held then 0 else item.amount end as {{ type }})
    {%- endset -%}
    ({{ fold(
        terms,
        struct_of(total='cast(0 as ' ~ type ~ ')', held='cast(0 as ' ~ type ~ ')'),
        struct_of(total=total, held='case when item.is_new then ' ~ total ~ ' else so_far.held end')
    ) }}).total
{%- endmacro %}
