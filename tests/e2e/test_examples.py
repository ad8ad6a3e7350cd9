"""The set-up for each product that firstparty replaces, as `init --example` writes it."""

from datetime import date
from decimal import Decimal

import pytest

from projects import Project

pytestmark = pytest.mark.slow


def imported(folder, example, *warnings):
    project = Project(folder, example=example)
    project.firstparty("run")
    assert project.rows("select distinct status from import_files") == [("imported",)]
    assert project.rows("select warning from import_warnings") == [(one,) for one in warnings]
    return project


def test_audience_studio(tmp_path):
    project = imported(tmp_path, "audience_studio")
    assert project.attributes("R-101") == {"plan": "digital", "sections": "chess|food, drink", "churn_risk": "low"}
    assert project.attributes("R-102") == {"plan": "print", "sections": "gardening"}
    assert project.attributes("R-103") == {}  # who does not consent
    assert project.rows("select reason, line from rejected_lines") == [("pii", "(masked)")]
    assert project.rows("select count(distinct id_type) from profile_identifiers") == [(5,)]
    assert project.rows("select seen_count from page_attributes where value = 'chess'") == [(2,)]
    assert project.rows("select sum(txn_price * txn_qty) from transactions") == [(Decimal("20.9"),)]
    assert project.rows("select device_id from device_attributes where value = 'digital'") == [("Kb4Tz9Rw",)]

    project.put("userattributes/2026-03-03/late.txt", "R-101^plan:none\n", modified="2026-03-04")
    project.land()
    assert project.rows("select reason from raw.files where source_file like '%late.txt'") == [("late_folder",)]


def test_kevel_audience(tmp_path):
    project = imported(tmp_path, "kevel_audience")
    assert project.rows("select email, level, rides, joined_on, terrains, origin from profiles order by 1 limit 1") == [
        ("mika@example.com", "regular", 12, date(2024, 11, 5), ["road"], "crm")
    ]
    assert project.rows("select order_id, total, currency from orders") == [
        ("7001", 37, "EUR"),
        ("7002", Decimal("6.5"), "EUR"),
    ]
    assert project.rows("select name from products where price = 24") == [("Front lamp",)]
    members = "select customer_id from segment_members join profiles using (profile_id) where segment = 'Commuters'"
    assert project.rows(members) == [("B17",), ("B19",)]
    assert project.firstparty("status").stdout.splitlines()[2].rstrip().endswith("03:00")


def test_blueconic(tmp_path):
    project = imported(tmp_path, "blueconic", "ids_merged")
    assert project.attributes("G1") == {
        "city": "Delft",
        "country": "NL",
        "region": "Benelux",
        "first_store": "Zeist",
        "interests": "bulbs|ponds|roses",
        "bonus_points": "25",
        "household": "H1",
        "plants_bought": "Climbing rose|Thyme",
        "revenue": "41.75",
    }
    # An unchanged line does not count twice, and a new customer id joins by its email address.
    assert project.attributes("WEB-77").items() >= {"bonus_points": "5", "city": "Lille", "revenue": "8.5"}.items()
    assert project.attributes("G9") == {}
    assert project.rows("select sum(total) from orders") == [(Decimal("50.25"),)]
    assert project.rows("select event_id, properties ->> '$.lines[0].product[0].name' from events") == [
        ("A-1", "Climbing rose"),
        ("A-2", "Thyme"),
    ]
    assert project.rows("select value from group_attributes where group_id = 'H1'") == [("120",)]
    assert 'customers_enriched from "country"' in project.firstparty("lineage", "profiles.region").stdout


def test_tealium(tmp_path):
    project = imported(tmp_path, "tealium")
    assert project.attributes("imani@example.com") == {
        "last_hotel": "Old Town",
        "hotels": "Harbour|Old Town",
        "lifetime_nights": "5",
        "stay_count": "2",
    }
    events = "select event_type, properties from events join profiles using (profile_id) where customer_id = '5001'"
    assert project.rows(events) == [
        ("imported", '{"score":9}'),
        ("stay", '{"amount":310.0,"hotel":"Harbour","nights":2}'),
        ("stay", '{"amount":402.0,"hotel":"Old Town","nights":3}'),
    ]
