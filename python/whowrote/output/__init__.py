"""Results as JSON Lines, CSV and terminal text."""
