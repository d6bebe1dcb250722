"""Dealings with human team-mates."""
