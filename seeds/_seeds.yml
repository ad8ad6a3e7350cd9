seeds:
  - name: field_rules
    description: |
      How each feed's fields are renamed, split, mapped, cast, dropped and merged: one row per rule. Each reads the
      record as it was delivered or processed, so their order does not matter. `value_mapping`, `casts` and
      `merge_strategies` apply them.
    config: &verbatim
      meta: {is_verbatim: true}
    columns:
      - {name: feed, description: A feed in feeds.yml.}
      - {name: action, description: "`keep`, `rename`, `copy`, `new` or `delete`."}
      - {name: source_field, description: "The delivered field, in any letter case. If it is absent, the rule does nothing."}
      - {name: target_field, description: The field to write. It replaces a delivered field of that name.}
      - {name: value, description: The constant of `new`.}
      - {name: split_on, description: Text at which to split a value into several.}
      - {name: mapping, description: A mapping in value_mappings.}
      - {name: cast_to, description: "`string`, `integer`, `float`, `bool`, `date` or `timestamp`."}
      - {name: date_format, description: "In Java's letters, such as `dd.MM.yyyy HH:mm`."}
      - {name: strategy, description: "`set`, `set_or_clear`, `set_if_empty`, `add` or `sum`. Blank takes the feed's."}

  - name: value_mappings
    description: |
      Which codes become which words: one row per mapping and value that it replaces. Other values stay. `value_mapping`
      applies it.
    config: *verbatim
    columns:
      - {name: mapping, description: The name that rules use.}
      - {name: from_value, description: Matched exactly. Blank matches an empty field.}
      - {name: to_value, description: What it becomes. Blank empties it.}
      - {name: from_type, description: "Blank for text; `number` or `bool` for a JSON value of that type."}

  - name: id_types
    description: One row per kind of id, with how it is cleaned and checked.
    config: *verbatim
    columns:
      - {name: id_type, description: "The name in a feed's `ids`, and of the column in `profiles`."}
      - {name: rank, description: Lower is better. A record belongs to the profile of its best id.}
      - {name: is_device, description: Whether it names a device in `device_attributes`.}
      - {name: is_lower_cased, description: Whether values are lower-cased before they are checked and matched.}
      - {name: pattern, description: A regular expression that the whole value must fit. Blank takes any.}
      - {name: cleaned_as, description: "`email` or `phone`, for an address."}
      - {name: allows_several, description: Whether one person may have several ids of this type.}
      - {name: joins_profiles, description: Whether sharing one shows that two systems mean the same person.}

  - name: blocked_ids
    description: One row per value that is never an id, in any letter case.
    config: *verbatim
    columns:
      - {name: id_value, description: The value.}
      - {name: note, description: "Why, for the next reader."}

  - name: identity_fixes
    description: One row per correction of the matching. Deleting the row undoes it.
    config: *verbatim
    columns:
      - {name: action, description: "`link` makes two ids one person. `unlink` parts them in the lines that have both."}
      - {name: id_type, description: The type of one id.}
      - {name: id_value, description: "That id. It is cleaned as in a line, but without a country."}
      - {name: other_id_type, description: The type of the other.}
      - {name: other_id_value, description: The other id.}
      - {name: note, description: "Why, for the next reader."}

  - name: phone_countries
    description: One row per country that a feed's `country` may name, with how its phone numbers are written.
    config: *verbatim
    columns:
      - {name: country, description: Its two letters in ISO 3166.}
      - {name: calling_code, description: What follows the + in E.164.}
      - {name: trunk_prefix, description: What a national number may start with that E.164 leaves out.}
      - {name: exit_code, description: What is dialled there in the place of the +.}
      - {name: shortest, description: The fewest digits after those prefixes.}
      - {name: longest, description: The most.}
      - {name: shortest_mobile, description: The fewest of a mobile number.}
      - {name: longest_mobile, description: The most of one.}

  - name: attribute_settings
    description: One row per attribute that is shown in a special way.
    config: *verbatim
    columns:
      - {name: attribute, description: "Its name, in any letter case."}
      - {name: display_name, description: A label for people. Blank takes the name.}
      - {name: is_list, description: Whether its column in `profiles` is a list.}

  - name: event_specs
    description: One row per type of event and field that it types or requires.
    config: *verbatim
    columns:
      - {name: event_type, description: "The event's `event_type`, else its feed's, in any letter case."}
      - {name: field, description: "Its name after the rules, in any letter case."}
      - {name: cast_to, description: "As in field_rules, whose cast it overrides. Blank leaves the value as it is."}
      - {name: is_required, description: Whether an event of this type is rejected without it.}
