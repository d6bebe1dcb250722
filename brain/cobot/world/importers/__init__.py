"""An admin's files for a map: CO-Bot's own notes, and other bots' waypoints."""
