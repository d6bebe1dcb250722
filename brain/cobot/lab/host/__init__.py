"""Runs a throwaway copy of a real game server, and drives its console and its clock."""
