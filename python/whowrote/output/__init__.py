"""Results as rows, and rows in each format."""
