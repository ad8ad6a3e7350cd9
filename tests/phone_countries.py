"""Writes seeds/phone_countries.csv from the numbering plans in the package phonenumberslite."""

from pathlib import Path

from phonenumbers import SUPPORTED_REGIONS, PhoneMetadata

SEED = Path(__file__).parents[1] / "seeds/phone_countries.csv"
HEADER = "country,calling_code,trunk_prefix,exit_code,shortest,longest,shortest_mobile,longest_mobile"


def row(country):
    plan = PhoneMetadata.metadata_for_region(country)
    fixed, mobile = (kind.possible_length if kind else () for kind in (plan.fixed_line, plan.mobile))
    lengths, mobile = [*fixed, *mobile], mobile or fixed
    exit_codes = [code for code in (plan.international_prefix, plan.preferred_international_prefix) if code]
    exit_code = next((code.replace("~", "") for code in exit_codes if code.replace("~", "").isdigit()), "")
    cells = [country, plan.country_code, plan.national_prefix or "", exit_code]
    return ",".join(map(str, [*cells, min(lengths), max(lengths), min(mobile), max(mobile)]))


if __name__ == "__main__":
    SEED.write_text("\n".join([HEADER, *map(row, sorted(SUPPORTED_REGIONS)), ""]))
