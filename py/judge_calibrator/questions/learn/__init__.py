"""Three short lessons, computed by the same code as the answers."""
