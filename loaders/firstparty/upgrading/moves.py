"""Where the shipped files of earlier releases have gone."""

from collections.abc import Collection
from pathlib import PurePosixPath

# The models whose SQL is now in others, wholly or in part. The first has their rows.
SUCCESSORS = {
    "int_cast_values": ["casts", "field_types"],
    "int_consent_answers": ["consent_answers"],
    "int_current_records": ["refresh_modes"],
    "int_delivery_faults": ["delivery_holds"],
    "int_delivery_holds": ["delivery_holds", "shrunk_snapshots"],
    "int_file_versions": ["int_file_versions", "file_order"],
    "int_folded_values": ["merge_strategies"],
    "int_id_links": ["id_links"],
    "int_id_values": ["int_id_values", "clean_ids"],
    "int_kind_problems": ["kind_checks"],
    "int_mapped_values": ["value_mapping"],
    "int_order_rows": ["order_versions"],
    "int_own_fields": ["own_fields"],
    "int_pii_problems": ["pii_checks"],
    "int_shrunk_snapshots": ["shrunk_snapshots"],
    "int_value_problems": ["value_checks"],
    "int_withheld_records": ["required_consent", "retention"],
    "stg_files": ["stg_files", "file_order"],
}


def successors(name: str, added: Collection[str]) -> list[str]:
    """Among the files that a release adds. Of several with one name, as for two engines, that in a like folder."""
    old, found = PurePosixPath(name), []
    for stem in SUCCESSORS.get(old.stem, [old.stem]):
        paths = map(PurePosixPath, sorted(added))
        namesakes = [new for new in paths if (new.parts[0], new.name) == (old.parts[0], stem + old.suffix)]
        found += sorted(namesakes, key=lambda new: new.parent.name != old.parent.name)[:1]
    return [*map(str, found)]
