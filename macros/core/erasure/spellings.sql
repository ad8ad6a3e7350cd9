{# Whether anyone was erased by a release that took ids as they were delivered. #}
{% macro has_old_erasures() -%}
    {{ may_have_rows(source('raw', 'erased_ids'), 'person_hash is null and key_hash <> text_hash') }}
{%- endmacro %}


{# A hash cannot be cleaned, so these are tried: the usual spellings that cleaning turns into this id or key. #}
{% macro usual_spellings(text) -%}
    {%- set spellings = [] -%}
    {%- for before, after in [('', '.0'), ('', '.00'), ('="', '"'), ("'", ''), ("'", "'")] -%}
        {%- do spellings.append(literal(before) ~ ' || ' ~ text ~ ' || ' ~ literal(after)) -%}
    {%- endfor -%}
    {{ list_of(*spellings) }}
{%- endmacro %}


{# The hashes under which an id may have been erased before it was cleaned as it is now. #}
{% macro former_hashes(id_type, id_value, delivered_value, is_lower_cased, guesses='true') -%}
    {%- set delivered = list_of(delivered_value, 'case when ' ~ is_lower_cased ~ ' then ' ~ lower(delivered_value) ~ ' end') -%}
    {%- set guessed -%}
        case
            when {{ guesses }} and {{ id_type }} in ('idfa', 'aaid')
                then {{ list_concat(usual_spellings(id_value), list_of(lower(id_value), 'upper(' ~ id_value ~ ')')) }}
            when {{ guesses }} then {{ usual_spellings(id_value) }}
        end
    {%- endset -%}
    {{ each(
        'spelling in ' ~ list_concat(delivered, guessed), erased_hash(fingerprint(id_type, 'spelling')),
        where='spelling <> ' ~ id_value
    ) }}
{%- endmacro %}
