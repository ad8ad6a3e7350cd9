"""The story of examples/retailer, and then a second export from each system."""

import hashlib

import pytest

from packing import pack_zip
from projects import CHECKOUT, Project

pytestmark = pytest.mark.slow

EXAMPLE = CHECKOUT / "examples/retailer"


def zipped(**members):
    return pack_zip(**{f"{name}.csv": text for name, text in members.items()})


def edited(name, *changes):
    text = (EXAMPLE / "drop" / name).read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def assert_sent(project, names, phones):
    """The files hold these and nothing else."""
    project.firstparty("export")
    emails = [f"{name}@example.com" for name in names]
    for export, addresses in {"buyers_by_email": emails, "buyers_by_phone": phones}.items():
        _, *rows = (project.folder / f"out/{export}.csv").read_text().splitlines()
        assert {row.strip(",") for row in rows} == {hashlib.sha256(one.encode()).hexdigest() for one in addresses}


def put_second_exports(project):
    customers = edited(
        "shopify/customers_export.csv",
        ("Cleo@Example.com,no", "Cleo@Example.com,yes"),
        ("hana@example.com,yes", "hana@example.com,no"),
        ("'8112,Lea,Noor,lea@example.com,yes,,,,Tulsa,OK,US,'74103,,,no,0.00,1,,no,\n", ""),
    )
    project.put("shopify/customers_export (1).csv", customers, modified="2026-04-01")
    orders = edited("shopify/orders_export_1.csv", (",0.00,5500001,", ",17.00,5500001,"))
    project.put("shopify/orders_export_1.csv", orders, modified="2026-04-01")

    header = "ID,ISDELETED,EMAIL,HASOPTEDOUTOFEMAIL,SYSTEMMODSTAMP"
    contacts = f"""{header}
0035g00000IvoMuAAJ,true,ivo@example.com,false,2026-03-20T09:00:00.000Z
0035g00000BenAdAAJ,false,ben@example.com,false,2026-03-20T09:00:00.000Z
0035g00000DevRaAAJ,false,dev@example.com,false,2026-03-20T09:00:00.000Z
0035g00000MaxOdAAJ,false,max@work.example,false,2026-03-20T09:00:00.000Z
"""
    leads = f"""{header},ISCONVERTED,CONVERTEDCONTACTID
00Q5g00000MaxOdEAJ,false,max@example.com,false,2026-03-20T09:00:00.000Z,true,0035g00000MaxOd
"""
    export = zipped(Contact=contacts, Lead=leads, ContactHistory="Id,Field\n017,Email\n")
    project.put("salesforce/WE_00D5g000000AbCdEAK_1.ZIP", export, modified="2026-04-01")

    header = "Email Address,EUID,CONFIRM_TIME,LAST_CHANGED"
    export = zipped(
        subscribed_members_export_0b=f"{header}\neli@example.com,c5c5c5c5c5,2026-03-10 08:00:00,2026-03-10 08:00:00\n",
        unsubscribed_members_export_0b=f"{header},UNSUB_TIME\n"
        "ANA@example.com,a1a1a1a1a1,2025-03-01 08:05:00,2026-03-11 08:00:00,2026-03-11 08:00:00\n",
    )
    project.put("mailchimp/members_export_0b.zip", export, modified="2026-04-01")
    # The first export once more, as if it were the latest, must undo neither.
    [first] = EXAMPLE.glob("drop/mailchimp/*.zip")
    project.put("mailchimp/audience_export_again.zip", first.read_bytes(), modified="2026-04-02")

    profiles = edited("klaviyo/All profiles 2026-03-01.csv", ("[],SUBSCRIBED,2026-01-25", "[],UNSUBSCRIBED,2026-01-25"))
    project.put("klaviyo/A later export.csv", profiles, modified="2026-04-01")


def test_no_address_that_said_no_is_sent(tmp_path):
    project = Project(tmp_path, example="retailer")
    for path in tmp_path.glob("drop/*/*"):
        project.put(path, path.read_bytes(), modified="2026-03-01")
    summary = project.firstparty("run").stdout
    assert "none fits" not in summary
    assert project.rows("select distinct warning from import_warnings") == [("encoding_guessed",)]
    assert project.rows("select count(*) from rejected_lines") == [(0,)]
    assert project.rows("select count(*) from profiles") == [(13,)]
    assert project.attributes("8101").items() >= {"postcode": "02108", "mailchimp_tags": "Club|Winter sale"}.items()
    assert project.attributes("0035g00000IvoMuAAJ")["city"] == "Cañon City"
    assert project.rows("select count(*), sum(net_total) from orders") == [(13, 379)]
    assert_sent(project, ["ana", "hana", "kit"], ["16175550101", "18015550111"])

    put_second_exports(project)
    project.firstparty("run")
    assert project.rows("select count(*) from profiles") == [(13,)]
    assert project.rows("select count(*), sum(net_total) from orders") == [(13, 362)]
    assert "city" not in project.attributes("lea@example.com") | project.attributes("ivo@example.com")
    assert project.attributes("max@example.com") == project.attributes("max@work.example") != {}
    assert_sent(project, ["cleo", "eli", "kit"], ["16175550101"])
