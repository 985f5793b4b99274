"""What boards and rooms share: tables of cells, and their padded layout."""
