"""What a story is made of, and how text is measured. Pure: no files, network or clock."""
