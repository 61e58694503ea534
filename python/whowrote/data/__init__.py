"""Plain data that every layer shares: columns, corpora, queries, errors and safe files."""
