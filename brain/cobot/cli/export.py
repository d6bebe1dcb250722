"""`cobot export`: recordings as tables."""

import typer

app = typer.Typer()
