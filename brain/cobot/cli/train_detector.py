"""`cobot train detector`: learns to spot tricksters."""

import typer

app = typer.Typer()
