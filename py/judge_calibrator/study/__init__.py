"""What the labels can stand for: how they were drawn, and the design that follows."""
