"""Execute the notebooks, then export them as one HTML page and one PDF."""
