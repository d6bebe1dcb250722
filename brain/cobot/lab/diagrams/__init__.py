"""The influence diagrams in the open: `cobot.diagram` gives one to study, draw, write out or extend."""
