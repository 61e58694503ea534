"""What formats are built from: text, JSON, XML, HTML and zips, each read within limits."""
