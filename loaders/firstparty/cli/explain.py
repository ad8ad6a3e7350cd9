"""firstparty explain"""

import click

from firstparty.cli.options import json_option
from firstparty.cli.places import built_warehouse, checked_project
from firstparty.config.seeds import YES
from firstparty.output import console, to_json
from firstparty.people import explaining
from firstparty.people.finding import checked_id_type
from firstparty.people.printing import print_explanation
from firstparty.request import Request


@click.command()
@click.argument("id_type", metavar="TYPE")
@click.argument("value")
@json_option
def explain(id_type: str, value: str, as_json: bool) -> None:
    """Show why a person has their values, or why they are missing.

    TYPE is an id type in seeds/id_types.csv, such as customer_id or email.
    """
    project = checked_project(Request("explain"))
    id_type = checked_id_type(project, id_type, value)
    with built_warehouse() as connection:
        person = explaining.explain(connection, id_type, value, project.id_types[id_type].is_device in YES)
    if as_json:
        click.echo(to_json(person, indent=2))
    else:
        print_explanation(console(), person)
