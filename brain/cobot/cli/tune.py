"""`cobot tune`: the genetic algorithm."""

import typer

app = typer.Typer()
