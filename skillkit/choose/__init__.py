"""Choose which skills to offer: routing, plans, the token budget and the lint."""
