"""`simcli schema`."""

import typer


def command() -> None:
    """Print the JSON Schema of scenario files, for completion in an editor."""
    import json

    from simcli.scenario.schema import json_schema

    typer.echo(json.dumps(json_schema(), indent=2))
