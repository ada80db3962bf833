"""Any further outcome: overall, by system, between systems and by slice."""
