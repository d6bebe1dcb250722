"""Learns an aim style from recordings and demos."""
