"""How far bots trust each other, and whom they group with."""
