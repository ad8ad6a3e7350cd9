{# Text as one word of a shell command: bare where that is safe, else in single quotes. #}
{% macro shell_word(text) -%}
    case
        when {{ is_shaped(text, literal('[\\w./+@:,-]+')) }} then {{ text }}
        else concat({{ literal("'") }}, replace({{ text }}, {{ literal("'") }}, {{ literal("'\\''") }}), {{ literal("'") }})
    end
{%- endmacro %}


{# Whether a name can be copied from a message into a command: it is all visible, and looks like no option. #}
{% macro is_typable(text) -%}
    {{ is_shaped(text, literal('[^-`\\p{C}][^`\\p{C}]*')) }}
{%- endmacro %}
