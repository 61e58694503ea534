"""The stages from a text to a finding, one a file. pipeline.py puts them in order."""
