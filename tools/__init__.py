"""Programs for maintainers. Run each as `python -m tools.NAME`."""
