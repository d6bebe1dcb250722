"""How the brain gets a map's atlas: from the cache, or by fetching the map and baking it."""
