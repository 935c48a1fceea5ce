"""The catalogue as a book, and with the manual as a site: `python -m derivations.book FOLDER`."""
