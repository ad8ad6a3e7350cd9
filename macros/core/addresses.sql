{# The address in `Name <a@b>`, `<a@b>`, `"a@b"`, `mailto:a@b?subject=Hi` or `a@b;`. #}
{% macro bare_email(text) -%}
    {%- set in_brackets = regex_groups(text, '^(?:[^<>@]*|[^<>,;]*)<\\s*([^<>]*?)\\s*>[\\s;,]*$|^"([^"]*)"[\\s;,]*$|[\\s;,]+$', 2) -%}
    case
        when not {{ regex_finds(text, '[<":;,]') }} then {{ text }}
        else {{ regex_groups(in_brackets, '(?i)^mailto:\\s*([^?]*).*$', 1) }}
    end
{%- endmacro %}


{% macro is_valid_email(text) -%}
    not {{ regex_finds(text, '[\\s\\p{Zs},;<>]|\\.$') }}
{%- endmacro %}


{# A phone number without what only lays it out, and without the (0) of +44 (0)20. #}
{% macro bare_phone(text) -%}
    {%- set gap = '[\\s\\p{Zs}\\p{Pd}\\x{2212}./]' -%}
    {%- set trunk = '(?i)^(?:tel:)?(\\(?(?:\\+|00) ?\\d{1,3}\\)?)' ~ gap ~ '*[(\\[] ?0 ?[)\\]]|^tel:' -%}
    {{ regex_remove(regex_groups(text, trunk, 1), gap ~ '|[()\\[\\]]') }}
{%- endmacro %}


{% macro is_valid_phone(text) -%}
    {{ is_shaped(text, literal('\\d{6,15}|\\+[1-9]\\d{5,14}')) }}
{%- endmacro %}


{# Whether the column bare_phone is this prefix and so many digits more. #}
{% macro has_digits_after(prefix, fewest, most) -%}
    (startswith(bare_phone, {{ prefix }}) and length(bare_phone) - length({{ prefix }}) between {{ fewest }} and {{ most }})
{%- endmacro %}


{# +440 of +44020...: no calling code is the start of another, and these are the ones of one or two digits. #}
{% macro calling_code_and_digit(phone) -%}
    {{ regex_groups(phone, '^(\\+(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\\d{3})\\d).*', 1) }}
{%- endmacro %}
