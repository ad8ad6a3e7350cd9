"""The manual names all that the code has, and nothing that it lacks."""

import re

import pytest
import yaml

from firstparty.cli import main
from firstparty.config import seeds
from firstparty.config.exports import Export
from firstparty.config.feeds import KINDS, Feed
from firstparty.config.reading import LinkSettings
from firstparty.config.sources import SourceSettings
from firstparty.report.hints import HINTS
from projects import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
SEEDS = {
    "field_rules": seeds.FieldRule,
    "value_mappings": seeds.ValueMapping,
    "attribute_settings": seeds.AttributeSetting,
    "event_specs": seeds.EventSpec,
    "id_types": seeds.IdType,
    "blocked_ids": seeds.BlockedId,
    "identity_fixes": seeds.IdentityFix,
    "phone_countries": seeds.PhoneCountry,
}
OTHER_HOLDS = ["shrunk_snapshots", "clashing_deliveries", "reversed_purposes"]


def page(name):
    return (CHECKOUT / "docs" / f"{name}.md").read_text()


def listed(text, heading):
    """The `names` under that heading, in every table that has it."""
    names = set()
    for table in re.findall(r"(?m)(?:^\|.*\n)+", text):
        headings, _, *rows = [[cell.strip() for cell in line.split("|")] for line in table.splitlines()]
        if heading in headings:
            names |= {name for row in rows for name in re.findall("`(.*?)`", row[headings.index(heading)])}
    return names


def found_in(pattern, *globs):
    return {name for glob in globs for path in CHECKOUT.glob(glob) for name in re.findall(pattern, path.read_text())}


def test_settings():
    assert listed(page("feeds"), "Setting") == set(Feed.model_fields)
    assert listed(page("exports"), "Setting") == {field.alias or name for name, field in Export.model_fields.items()}
    assert listed(page("links"), "Setting of a link") == set(LinkSettings.model_fields)
    options = listed(page("sources"), "Option") | listed(page("sources"), "Option of any source")
    assert options == {field.alias or name for name, field in SourceSettings.model_fields.items()}
    assert listed(page("kinds"), "Kind") == set(KINDS)


def test_environment_variables():
    names = found_in(r"FIRSTPARTY_[A-Z_]+|DBT_LOG_LEVEL_FILE", "loaders/**/*.py", "profiles.yml")
    inner = {f"FIRSTPARTY_{name}" for name in ("REQUEST", "LOCKED_LAKE", "HANDOVER", "PARENT")}  # for dbt's process
    assert listed(page("running"), "Variable") == names - inner


@pytest.mark.parametrize("name", [path.stem for path in CHECKOUT.glob("seeds/*.csv")])
def test_seeds(name):
    [described] = [
        one for one in yaml.safe_load((CHECKOUT / "seeds/_seeds.yml").read_text())["seeds"] if one["name"] == name
    ]
    assert listed(page("rules") + page("matching") + page("kinds"), f"Column of `{name}`") == set(
        SEEDS[name].model_fields
    )
    assert {column["name"] for column in described["columns"]} == set(SEEDS[name].model_fields)


def test_tables_and_their_columns():
    """The contracts hold the models to this YAML."""
    files = [*CHECKOUT.glob("models/marts/*.yml"), *CHECKOUT.glob("models/audit/*.yml")]
    models = [model for path in files for model in yaml.safe_load(path.read_text()).get("models", [])]
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\| `(.*?)`.*\|$", page("tables").split("## Reason codes")[0])
    assert dict(rows) == {model["name"]: ", ".join(column["name"] for column in model["columns"]) for model in models}


def test_commands_and_their_options():
    calls = [call.split() for call in listed(page("running"), "Command") if call.startswith("firstparty")]
    documented = {name: set() for _, name, *_ in calls}
    for _, name, *words in calls:
        documented[name] |= set(re.findall(r"--[a-z-]+", " ".join(words)))
    assert documented == {
        name: {
            flag for option in command.params for flag in option.opts + option.secondary_opts if flag.startswith("--")
        }
        - {"--target"}  # which the page describes once for all
        for name, command in main.commands.items()
    }


def test_reasons_of_rejected_lines():
    reasons = found_in(r"'(\w+)'(?: end)? as reason", "models/*/fields/*.sql", "models/rules/*_checks.sql")
    reasons |= found_in(r"\bfault\('(\w+)'", "models/*/parsing/*.sql")
    assert listed(page("tables"), "Reason in `rejected_lines`") == set(HINTS) == reasons


def test_reasons_of_files():
    reasons = found_in(r'(?:FileError\(|Outcome\(\s*"\w+",)\s*"(\w+)"', "loaders/**/*.py")
    holds = found_in(r"when '(\w+)'", "models/rules/delivery_holds.sql")
    holds |= found_in(r"'(\w+)' as reason", *(f"models/rules/{name}.sql" for name in OTHER_HOLDS))
    reasons |= found_in(r"'(\w+)' as reason", "models/rules/link_limits.sql")
    assert listed(page("tables"), "Reason") == reasons | holds | {"replaced"}
    assert listed(page("safety"), "Reason") == holds


def test_rules():
    assert listed(page("changing-rules"), "Rule") == {path.stem for path in CHECKOUT.glob("models/rules/*.sql")}


def test_warnings():
    warnings = found_in(r"'(\w+)' as warning", "models/**/*.sql")
    assert listed(page("tables"), "Warning in `import_warnings`") == warnings | {"file_changed"}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", linked.read_text()) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w-]", "", one.lower().replace(" ", "-")) for one in headings]


def test_every_page_is_in_the_readme_and_every_page_that_the_code_names_is_there():
    names = {path.name for path in PAGES[1:]}
    assert found_in(r"\(docs/([\w-]+\.md)", "README.md") == names
    assert (
        found_in(r"docs/([\w-]+\.md)", "loaders/**/*.py", "models/**/*.*l", "macros/**/*.sql", "**/feeds.yml") <= names
    )
