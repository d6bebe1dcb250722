"""Building the bridge and putting it in a server."""
