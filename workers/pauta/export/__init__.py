"""Writing rows and anonymized documents out: for a terminal, a spreadsheet, a program or the public."""
