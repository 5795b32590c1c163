"""What is asked of a lazy frame's engine, through Narwhals. It is imported only when there is such a frame."""
