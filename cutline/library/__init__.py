"""What `import cutline` adds for a program or a notebook: arrays in, tables and a live view out."""
