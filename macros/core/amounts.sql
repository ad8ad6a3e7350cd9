{#
    As plain_number(), but also as accounts write it: (5), 5-, −5 and '-5 are negative, and 5,- is whole.
    Where the condition `may_have_currency` holds, it may carry ISO codes and the given currency signs.
#}
{% macro written_amount(text, decimal_separator, thousands_separator, may_have_currency, signs) -%}
    {%- set named = [] -%}
    {%- for sign in signs -%}
        {%- do named.append(modules.re.escape(sign | lower)) -%}
    {%- endfor -%}
    {#- Any other symbol will do too, unless it is that of a fraction, as ¢ is. -#}
    {%- set sign = '(?:' ~ (named + [currency_code_pattern(), '[^\\P{Sc}¢￠₥₰]']) | join('|') ~ ')' -%}
    {%- set one_or_two = sign ~ '(?: ' ~ sign ~ ')?' -%}
    {%- set marks = regex_remove('amount_frame', '[^-+()0]') -%}
    {%- call let('amount_frame', amount_frame(text)) -%}
        case
            when {{ marks }} in ('0', '+0', '0+') then ''
            when {{ marks }} in ('-0', '0-', '(0)') then '-'
        end
        || {% call let('amount_signs', currency_signs_in('amount_frame')) -%}
            case
                when amount_signs = '' then ''
                when {{ may_have_currency }} and {{ is_shaped('amount_signs', literal(one_or_two)) }} then ''
            end
        {%- endcall %}
        || {% call let('amount_digits', amount_piece(text, '\\2')) -%}
            {{ plain_number('amount_digits', decimal_separator, thousands_separator) }}
        {%- endcall %}
    {%- endcall -%}
{%- endmacro %}


{# \1 is what stands before an amount's digits, \2 the digits, and \3 the rest. The dot of Rs.5 is no decimal point. #}
{% macro amount_piece(text, pieces) -%}
    {%- set without_ending = regex_groups(text, '(\\d[.,])[-–—]+(\\D*)$|(\\d)/-$', 3) -%}
    {{ regex_replace(without_ending, "^'?(\\D*[\\pL/]\\.|\\D*?)([.,]?\\d(?:.*\\d)?[.,]?)(\\D*)$", pieces) }}
{%- endmacro %}


{# An amount in lower case, with a 0 in the place of its digits and one kind of dash: ($0), -0 eur. #}
{% macro amount_frame(text) -%}
    {{ regex_replace(lower(amount_piece(text, '\\1 0 \\3')), '[−‐‑‒–—－]', '-') }}
{%- endmacro %}


{# The currency signs and codes of an amount_frame(), with a space between two. #}
{% macro currency_signs_in(frame) -%}
    {%- set parted = regex_replace(frame, '(' ~ currency_code_pattern() ~ ')(\\p{Sc})', '\\1 \\2') -%}
    trim({{ regex_replace(parted, '[-+()0\\s\\p{Zs}\\p{Cf}]+', ' ') }})
{%- endmacro %}


{% macro currency_signs_in_use(currency_signs) -%}
    {{ return(rows_of(currency_signs, 'select sign from ' ~ currency_signs) | map(attribute='sign') | sort) }}
{%- endmacro %}


{# The codes of ISO 4217, in lower case. #}
{% macro currency_code_pattern() -%}
    {%- set codes -%}
        AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF
        CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK
        HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL
        MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON
        RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH
        UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG
    {%- endset -%}
    {{ return(codes.lower().split() | join('|')) }}
{%- endmacro %}
