import typer

commands = typer.Typer()
report = typer.Typer()
