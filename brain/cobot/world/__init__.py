"""The game's rules, and maps: `bake/` turns a .bsp into an atlas, and `navigation/` finds routes on it."""
