"""Drawing items to label, and bringing their labels back."""
