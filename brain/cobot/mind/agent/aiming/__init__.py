"""Aim styles: a mixture of experts that picks the weapon, pulls the trigger and turns the view."""
