"""Trains and tests the liar detector on recordings."""
