"""`cobot train aim`: learns an aim style from recordings."""

import typer

app = typer.Typer()
