"""Learns an aim style from recordings."""
