"""Taking back what people decided about results."""
