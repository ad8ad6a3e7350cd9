"""firstparty explain"""

import click
import duckdb

from firstparty.cli.places import built_warehouse
from firstparty.cli.run import checked_project, json_option
from firstparty.config.seeds import YES
from firstparty.errors import WarehouseError
from firstparty.output import console, to_json
from firstparty.people import explaining
from firstparty.people.finding import typed_id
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
    given = typed_id(project, id_type, value)
    with built_warehouse() as connection:
        try:
            person = explaining.explain(connection, given, project.id_types[given.id_type].is_device in YES)
        except (duckdb.CatalogException, duckdb.BinderException):
            raise WarehouseError("Its tables are not all built by this release yet. Run `firstparty run`.") from None
    if as_json:
        click.echo(to_json(person, indent=2))
    else:
        print_explanation(console(), person)
