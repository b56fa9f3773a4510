import typer

report = typer.Typer()
