"""Comparing writers by a style vector that ships with the package, with no corpus to fit."""
